// Two loops. Each element of A that is read costs a cache line, which is gone before its
// neighbours are wanted.
#include "kernels/transpose/cpu/matrices.hpp"

namespace ladder::transpose::cpu {
namespace {

Prepared prepare(const Transpose& problem, Device& /*device*/, const Operands& operands) {
  return with_real(problem.precision, [&]<class Real>() {
    return Prepared{[=] { transpose_elements(matrices_of<Real>(problem, operands)); }};
  });
}

const bool registered = add_variant(make_variant<Transpose>({.name = "naive",
                                                             .idea = "two loops",
                                                             .step = 10,
                                                             .backends = {Backend::cpu},
                                                             .pace = bytes_a_second(0.5e9)},
                                                            prepare));

}  // namespace
}  // namespace ladder::transpose::cpu
