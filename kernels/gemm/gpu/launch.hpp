// The host's side of operands.cl, batch.cl and split_k.cl.
#pragma once

#include <string>
#include <vector>

#include "common/arithmetic.hpp"
#include "kernels/gemm/descriptor.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

// Of the kernels' `real`, which is a float where the elements are narrower.
constexpr std::size_t real_bytes(Precision precision) {
  return precision == Precision::f64 ? sizeof(double) : sizeof(float);
}

// For a group that declares `local_values` reals of local memory.
Obstacle static_obstacle(DeviceInfo device, std::size_t group_size, std::size_t local_values,
                         Precision precision);

// The kernel that is named after `file`, which is a path from kernels/gemm.
Source gemm_source(const std::string& file, const Descriptor& gemm, Defines defines = {});

// The first of GEMM_PARAMETERS, up to the pointers; and all of them.
std::vector<Argument> dense_arguments(const Descriptor& gemm, const Operands& operands);
std::vector<Argument> gemm_arguments(const Descriptor& gemm, const Operands& operands,
                                     const std::vector<Argument>& more = {},
                                     std::size_t first_matrix = 0);

// Gives `grid` a layer along z for each matrix of the batch. `more` follows GEMM_PARAMETERS.
Launch bind_batch(const Kernel& kernel, Grid grid, const Descriptor& gemm, const Operands& operands,
                  const std::vector<Argument>& more = {});

// Of the elements that one access can take from any row of C and of the bias, up to `most`.
std::size_t output_alignment(const Descriptor& gemm, std::size_t most);

// K in `most` parts or fewer, whose depth is a multiple of `step`.
struct SplitK {
  SplitK(std::size_t k, std::size_t most, std::size_t step)
      : depth(round_up(ceil_div(k, most), step)), count(k == 0 ? 1 : ceil_div(k, depth)) {}

  std::uint32_t depth;
  std::size_t count;
};

// How split-K keeps its partial products, and adds them.
enum class Sums { real, f64_at_the_end, f64 };

using Multiply = std::function<Launch(const Descriptor&, const Operands&)>;

// With one split, this is just `multiply`. With more, that gets the bare product, and a C with room
// for so many dense matrices in place of each. A second kernel adds them up.
Launch with_split_k(const Descriptor& gemm, Device& device, const Operands& operands,
                    std::size_t k_splits, Sums sums, const Multiply& multiply);

// Applies the activation to C as it is.
Launch activation_pass(const Descriptor& gemm, Device& device, const Operands& operands);

// For a library whose `multiply` has no bias and no activation: passes over C before and after it.
Launch with_epilogue_passes(const Descriptor& gemm, Device& device, const Operands& operands,
                            const Multiply& multiply);

// For a label.
std::string split_k_text(std::size_t k_splits);

}  // namespace ladder::gemm
