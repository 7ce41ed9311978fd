#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

template <bool FastMath>
Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  Source source = portable_source("flat", gemm);
  source.fast_math = FastMath;
  return {device.compile(source).bind(element_grid(gemm, device.info()),
                                      gemm_arguments(gemm, operands))};
}

const bool registered = add_variant(
    make_variant<Gemm>({.name = "flat",
                        .idea = "one work-item for each element, adding into global memory",
                        .step = 10,
                        .backends = portable_backends,
                        .pace = share_of_peak(0.003)},
                       prepare<false>));

const bool registered_fast_math = add_variant(
    make_variant<Gemm>({.name = "flat_fast_math",
                        .idea = "the same source with the compiler's relaxed-math option",
                        .step = 11,
                        .backends = portable_backends,
                        .arithmetic = Arithmetic::relaxed,
                        .pace = share_of_peak(0.003)},
                       prepare<true>));

}  // namespace
}  // namespace ladder::gemm
