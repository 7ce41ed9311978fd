// The CUDA baseline. cuBLAS is column-major, so it is asked for the transpose of C: op(B)' op(A)'.
#include "kernels/cuda/cublas.hpp"

#include <cublasLt.h>

#include "common/cuda/cuda.hpp"
#include "kernels/gemm/problem.hpp"

namespace ladder::gemm {
namespace {

cublasOperation_t form(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

cudaDataType element_type(Precision precision) {
  if (precision == Precision::f64) return CUDA_R_64F;
  if (precision == Precision::f16) return CUDA_R_16F;
  return precision == Precision::bf16 ? CUDA_R_16BF : CUDA_R_32F;
}

cublasComputeType_t compute_type(Precision precision) {
  if (precision == Precision::f64) return CUBLAS_COMPUTE_64F;
  return precision == Precision::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

Launch multiply(const Gemm& gemm, Device& device, const Operands& operands) {
  cublasHandle_t handle = cublas_handle(device);
  // Or it may round the partial sums of split-K to 16 bits.
  check_cublas(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  return [=, type = element_type(gemm.precision),
          alpha = Argument::real(gemm.alpha, gemm.precision).value,
          beta = Argument::real(gemm.beta, gemm.precision).value] {
    const auto size = [](std::size_t value) { return static_cast<int>(value); };
    check_cublas(cublasGemmEx(handle, form(gemm.trans_b), form(gemm.trans_a), size(gemm.n),
                              size(gemm.m), size(gemm.k), alpha.data(),
                              operands.inputs[1].as<void>(), type, size(gemm.b_stride()),
                              operands.inputs[0].as<void>(), type, size(gemm.a_stride()),
                              beta.data(), operands.output.as<void>(), type, size(gemm.n),
                              compute_type(gemm.precision), CUBLAS_GEMM_DEFAULT));
  };
}

// A row-major matrix of `lines` rows.
auto layout_of(cudaDataType type, std::size_t lines, std::size_t stride) {
  cublasLtMatrixLayoutOpaque_t layout{};
  check_cublas(
      cublasLtMatrixLayoutInit(&layout, type, stride, lines, static_cast<std::int64_t>(stride)));
  return layout;
}

// cuBLASLt adds the bias in the product's own kernel.
Launch multiply_with_bias(const Gemm& gemm, Device& device, const Operands& operands) {
  constexpr std::size_t workspace_bytes = 32U << 20;  // what NVIDIA advises for Hopper
  const cudaDataType type = element_type(gemm.precision);
  auto a = layout_of(type, gemm.trans_a ? gemm.k : gemm.m, gemm.a_stride());
  auto b = layout_of(type, gemm.trans_b ? gemm.n : gemm.k, gemm.b_stride());
  auto c = layout_of(type, gemm.m, gemm.n);

  cublasLtMatmulDescOpaque_t product{};
  check_cublas(cublasLtMatmulDescInit(&product, compute_type(gemm.precision),
                                      type == CUDA_R_64F ? type : CUDA_R_32F));
  const auto set = [&]<class T>(cublasLtMatmulDescAttributes_t attribute, T value) {
    check_cublas(cublasLtMatmulDescSetAttribute(&product, attribute, &value, sizeof(T)));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, form(gemm.trans_b));
  set(CUBLASLT_MATMUL_DESC_TRANSB, form(gemm.trans_a));
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, operands.inputs[2].as<void>());

  cublasLtMatmulPreferenceOpaque_t preference{};
  check_cublas(cublasLtMatmulPreferenceInit(&preference));
  check_cublas(cublasLtMatmulPreferenceSetAttribute(&preference,
                                                    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                    &workspace_bytes, sizeof workspace_bytes));
  if (element_bytes(gemm.precision) == 2) {
    const std::uint32_t in_float32 = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    check_cublas(cublasLtMatmulPreferenceSetAttribute(
        &preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &in_float32, sizeof in_float32));
  }
  auto* handle = reinterpret_cast<cublasLtHandle_t>(cublas_handle(device));  // it contains one
  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  check_cublas(cublasLtMatmulAlgoGetHeuristic(handle, &product, &b, &a, &c, &c, &preference, 1,
                                              &best, &found));
  if (found == 0) check_cublas(CUBLAS_STATUS_NOT_SUPPORTED);

  return [=, workspace = device.allocate(best.workspaceSize), stream = cuda::stream_of(device),
          alpha = Argument::real(gemm.alpha, gemm.precision).value,
          beta = Argument::real(gemm.beta, gemm.precision).value]() mutable {
    void* output = operands.output.as<void>();
    check_cublas(cublasLtMatmul(handle, &product, alpha.data(), operands.inputs[1].as<void>(), &b,
                                operands.inputs[0].as<void>(), &a, beta.data(), output, &c, output,
                                &c, &best.algo, workspace.as<void>(), workspace.bytes, stream));
  };
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  if (gemm.bias) return {multiply_with_bias(gemm, device, operands), "cuBLASLt"};
  return {multiply(gemm, device, operands)};
}

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device) {
  const bool since_ampere = gemm.precision == Precision::tf32 || gemm.precision == Precision::bf16;
  if (since_ampere && device.compute_capability < 80) return "the device lacks tf32 and bf16";
  return gemm.k == 0 ? Obstacle("cuBLAS has no layout for K = 0") : std::nullopt;
}

const bool registered =
    add_variant(make_variant<Gemm>({.name = "cublas",
                                    .idea = "cuBLAS's GEMM in the same precision",
                                    .step = baseline_step,
                                    .backends = {Backend::cuda},
                                    .precisions = {Precision::f32, Precision::f64, Precision::tf32,
                                                   Precision::f16, Precision::bf16},
                                    .describe = describe_cublas},
                                   prepare, obstacle));

}  // namespace
}  // namespace ladder::gemm
