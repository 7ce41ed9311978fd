// The same loops on one block at a time, small enough that each cache line is used whole before it
// is evicted.
#include "kernels/transpose/cpu/matrices.hpp"

namespace ladder::transpose::cpu {
namespace {

// Rows a power of two apart compete for one set of the cache, which holds about eight lines.
constexpr std::size_t height = 8;
constexpr std::size_t width = 256;

template <class T>
void transpose_blocks(const Matrices<T>& matrices) {
  for (std::size_t left = 0; left < matrices.columns; left += width) {
    for (std::size_t top = 0; top < matrices.rows; top += height) {
      transpose_elements(matrices.block(top, left, height, width));
    }
  }
}

Prepared prepare(const Transpose& problem, Device& /*device*/, const Operands& operands) {
  return with_real(problem.precision, [&]<class Real>() {
    return Prepared{[=] { transpose_blocks(matrices_of<Real>(problem, operands)); }};
  });
}

const bool registered = add_variant(make_variant<Transpose>({.name = "blocked",
                                                             .idea = "blocks that fit the cache",
                                                             .step = 20,
                                                             .backends = {Backend::cpu}},
                                                            prepare));

}  // namespace
}  // namespace ladder::transpose::cpu
