// The CUDA baseline: the call that a program makes by default.
#include "kernels/cuda/cublas.hpp"

#include "kernels/gemm/baselines/cuda/cublaslt.hpp"
#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm {
namespace {

Launch multiply(const Descriptor& gemm, Device& device, const Operands& operands) {
  cublasHandle_t handle = cublas_handle(device);
  // Or it may round the partial sums of split-K to 16 bits.
  check_cublas(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  return
      [=, type = cublas_element_type(gemm.precision), compute = cublas_compute_type(gemm.precision),
       alpha = Argument::real(gemm.alpha, gemm.precision).value,
       beta = Argument::real(gemm.beta, gemm.precision).value, a = gemm.a(), b = gemm.b(),
       c = gemm.c(), at = Addresses(gemm, operands)] {
        const auto size = [](std::size_t value) { return static_cast<int>(value); };
        const auto step = [](const Layout& of) { return static_cast<long long>(of.batch_stride); };
        const cublasOperation_t a_form = cublas_form(gemm.trans_a);
        const cublasOperation_t b_form = cublas_form(gemm.trans_b);
        check_cublas(gemm.batch == 1
                         ? cublasGemmEx(handle, b_form, a_form, size(gemm.n), size(gemm.m),
                                        size(gemm.k), alpha.data(), at.b, type, size(b.stride),
                                        at.a, type, size(a.stride), beta.data(), at.c, type,
                                        size(c.stride), compute, CUBLAS_GEMM_DEFAULT)
                         : cublasGemmStridedBatchedEx(
                               handle, b_form, a_form, size(gemm.n), size(gemm.m), size(gemm.k),
                               alpha.data(), at.b, type, size(b.stride), step(b), at.a, type,
                               size(a.stride), step(a), beta.data(), at.c, type, size(c.stride),
                               step(c), size(gemm.batch), compute, CUBLAS_GEMM_DEFAULT));
      };
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  if (gemm.bias || cublaslt_activates(gemm)) {
    const std::vector<Launch> fused = cublaslt_candidates(gemm, device, operands, 1);
    if (!fused.empty())
      return {.launch = fused[0], .configuration = "cuBLASLt", .may_round_twice = true};
  }
  return {.launch = with_epilogue_passes(gemm, device, operands,
                                         [&](const Descriptor& product, const Operands& into) {
                                           return multiply(product, device, into);
                                         }),
          .may_round_twice = true};
}

const bool registered =
    add_variant(make_variant<Gemm>({.name = "cublas",
                                    .idea = "cuBLAS's GEMM in the same precision",
                                    .step = baseline_step,
                                    .backends = {Backend::cuda},
                                    .precisions = {Precision::f32, Precision::f64, Precision::tf32,
                                                   Precision::f16, Precision::bf16},
                                    .describe = describe_cublas},
                                   prepare, cublas_obstacle));

}  // namespace
}  // namespace ladder::gemm
