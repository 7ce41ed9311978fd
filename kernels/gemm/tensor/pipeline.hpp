// What goes round any tensor-core kernel: the host's side of matrices.cl and reduce.cl.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

// Collects a product's launches. With more than one slice of K, it ends them with the reduction.
class Pipeline {
 public:
  Pipeline(const Gemm& gemm, Device& device, const Operands& operands, std::size_t slices);

  // A kernel from an embedded file, with the problem's defines added to its own.
  Source source(std::string_view path, std::string entry, Defines defines) const;

  void add(const Source& source, const Grid& grid, std::vector<Argument> arguments);
  // For the kernel that multiplies: PRODUCT_PARAMETERS follow its own arguments.
  void add_product(const Kernel& kernel, Grid grid, std::vector<Argument> arguments);

  // In float32 the row gets a `fallback` counter.
  Prepared finish(std::string configuration);

 private:
  std::vector<Argument> with_output(std::vector<Argument> arguments, const Buffer& c) const;
  void add_reduction();

  const Gemm& gemm_;
  Device& device_;
  const Operands& operands_;
  std::size_t slices_;
  Buffer slice_sums_;
  Buffer fallback_count_;
  std::vector<Launch> launches_;
};

// Kernels take dimensions as ints.
inline int as_int(std::size_t value) { return static_cast<int>(value); }

}  // namespace ladder::gemm
