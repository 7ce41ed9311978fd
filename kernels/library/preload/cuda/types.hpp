// cuBLAS's types and transposes, as both of its interfaces give them.
#pragma once

#include <cublas_v2.h>

#include <cmath>

#include "kernels/library/preload/request.hpp"

namespace ladder::preload {

struct Types {
  cudaDataType a;
  cudaDataType b;
  cudaDataType c;
  cublasComputeType_t compute;

  // As bench names them.
  std::string_view name() const {
    if (a != b || a != c) return "mixed";
    if (a == CUDA_R_32F) return compute == CUBLAS_COMPUTE_32F_FAST_TF32 ? "tf32" : "f32";
    return a == CUDA_R_64F ? "f64" : a == CUDA_R_16F ? "f16" : a == CUDA_R_16BF ? "bf16" : "other";
  }
};

inline bool is_form(cublasOperation_t form) {
  return form == CUBLAS_OP_N || form == CUBLAS_OP_T || form == CUBLAS_OP_C;
}

// `alpha` and `beta` are null unless they are on the host. What has no product is cuBLAS's to
// judge.
inline Request cuda_request(kernel_ladder_gemm gemm, const Types& types, const void* alpha,
                            const void* beta, cudaStream_t stream) {
  const std::string_view type = types.name();
  const auto value = [&](const void* factor) -> double {
    if (factor == nullptr || type == "mixed" || type == "other") return NAN;
    if (type == "f64") return *static_cast<const double*>(factor);
    const bool is_half =
        types.compute == CUBLAS_COMPUTE_16F || types.compute == CUBLAS_COMPUTE_16F_PEDANTIC;
    return is_half ? NAN : *static_cast<const float*>(factor);
  };
  gemm.type = type == "f64" ? KERNEL_LADDER_F64 : KERNEL_LADDER_F32;
  gemm.alpha = value(alpha);
  gemm.beta = value(beta);
  const bool is_plain = (type == "f32" && types.compute == CUBLAS_COMPUTE_32F) ||
                        (type == "f64" && types.compute == CUBLAS_COMPUTE_64F);
  const bool may_serve = is_plain && std::isfinite(gemm.alpha) && std::isfinite(gemm.beta) &&
                         gemm.alpha != 0 && std::min({gemm.m, gemm.n, gemm.k, gemm.batch}) > 0;
  return {.gemm = gemm, .type = type, .may_serve = may_serve, .on_cuda = true, .stream = stream};
}

}  // namespace ladder::preload
