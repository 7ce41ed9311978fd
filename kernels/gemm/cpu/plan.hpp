// How `tuned` goes about one product: which kernel, which way round, and each thread's part.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/gemm/cpu/simd.hpp"

namespace ladder::gemm::cpu {

// What a plan depends on.
struct Layout {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;      // at least 1
  bool a_along_k = true;  // neighbours along K are neighbours in memory
  bool b_along_k = false;
  bool bias = false;
  std::size_t element_bytes = 4;
};

enum class Method { tiles, dots };

struct Plan {
  Method method = Method::tiles;
  bool transposed = false;  // computes the transpose of C, as op(B)' op(A)'
  // Threads along each side of that product.
  std::size_t row_parts = 1;
  std::size_t column_parts = 1;
  std::size_t depth_parts = 1;
  bool staged = false;  // the sums grow in the thread's own buffer, and then go into C
  Blocks blocks;

  std::size_t threads() const { return row_parts * column_parts * depth_parts; }
};

// The cheapest plan by a rough count of cycles.
Plan make_plan(const Layout& layout, const Geometry& geometry, std::size_t threads);

std::string describe(const Plan& plan, const Geometry& geometry);

}  // namespace ladder::gemm::cpu
