// Two loops over the lower triangle. There is no transpose to write, but each mirrored element
// costs a cache line.
#include "kernels/symmetry/problem.hpp"

namespace ladder::symmetry::cpu {
namespace {

template <class T>
bool is_symmetric(const T* a, std::size_t n) {
  for (std::size_t row = 0; row < n; ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      if (a[row * n + column] != a[column * n + row]) return false;
    }
  }
  return true;
}

Prepared prepare(const Symmetry& problem, Device& /*device*/, const Operands& operands) {
  return with_real(problem.precision, [&]<class Real>() {
    return Prepared{[operands, n = problem.n] {
      *operands.output.as<Verdict>() = is_symmetric(operands.inputs[0].as<Real>(), n);
    }};
  });
}

const bool registered = add_variant(square_variant({.name = "naive",
                                                    .idea = "each element against its mirror image",
                                                    .step = 10,
                                                    .backends = {Backend::cpu},
                                                    .pace = bytes_a_second(0.5e9)},
                                                   prepare));

}  // namespace
}  // namespace ladder::symmetry::cpu
