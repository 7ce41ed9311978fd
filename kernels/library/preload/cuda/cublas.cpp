// cuBLAS's GEMMs.
#include "kernels/library/preload/cuda/types.hpp"
#include "kernels/library/preload/serve.hpp"
#include "kernels/library/preload/symbols.hpp"

namespace ladder::preload {
namespace {

// Every form is a case of cublasGemmStridedBatchedEx.
std::optional<Request> read(cublasHandle_t handle, cublasOperation_t form_a,
                            cublasOperation_t form_b, Sizes sizes, const void* alpha,
                            const void* beta, Operand a, Operand b, Operand c, Types types,
                            cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  a.transposed = form_a != CUBLAS_OP_N;
  b.transposed = form_b != CUBLAS_OP_N;
  const auto gemm = from_blas(Order::column_major, sizes, a, b, c);
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointers{};
  cublasMath_t math{};
  int multiprocessors = 0;
  if (!gemm || !is_form(form_a) || !is_form(form_b) ||
      VENDOR(cublasGetStream_v2)(handle, &stream) != CUBLAS_STATUS_SUCCESS ||
      VENDOR(cublasGetPointerMode_v2)(handle, &pointers) != CUBLAS_STATUS_SUCCESS ||
      VENDOR(cublasGetMathMode)(handle, &math) != CUBLAS_STATUS_SUCCESS ||
      VENDOR(cublasGetSmCountTarget)(handle, &multiprocessors) != CUBLAS_STATUS_SUCCESS)
    return std::nullopt;

  const int mode = math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  if (mode == CUBLAS_TF32_TENSOR_OP_MATH && types.compute == CUBLAS_COMPUTE_32F)
    types.compute = CUBLAS_COMPUTE_32F_FAST_TF32;
  if (pointers != CUBLAS_POINTER_MODE_HOST) alpha = beta = nullptr;
  Request request = cuda_request(*gemm, types, alpha, beta, stream);
  request.may_serve &=
      mode == CUBLAS_DEFAULT_MATH && multiprocessors == 0 &&
      (algorithm == CUBLAS_GEMM_DEFAULT || algorithm == CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  return request;
}

constexpr Types types_of(const float* /*tag*/) {
  return {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
}
constexpr Types types_of(const double* /*tag*/) {
  return {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};
}

template <class T>
cublasStatus_t single(auto vendor, cublasHandle_t handle, cublasOperation_t form_a,
                      cublasOperation_t form_b, int m, int n, int k, const T* alpha, const T* a,
                      int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  return intercept(
      [&] {
        return read(handle, form_a, form_b, {m, n, k}, alpha, beta, {a, lda}, {b, ldb}, {c, ldc},
                    types_of(c));
      },
      [&] { return vendor(handle, form_a, form_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc); });
}

template <class T>
cublasStatus_t batched(auto vendor, cublasHandle_t handle, cublasOperation_t form_a,
                       cublasOperation_t form_b, int m, int n, int k, const T* alpha, const T* a,
                       int lda, long long stride_a, const T* b, int ldb, long long stride_b,
                       const T* beta, T* c, int ldc, long long stride_c, int batch) {
  return intercept(
      [&] {
        return read(handle, form_a, form_b, {m, n, k, batch}, alpha, beta, {a, lda, stride_a},
                    {b, ldb, stride_b}, {c, ldc, stride_c}, types_of(c));
      },
      [&] {
        return vendor(handle, form_a, form_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b,
                      beta, c, ldc, stride_c, batch);
      });
}

}  // namespace

// Here they hide the overloads of cuBLAS's header, so that each name has one type.
extern "C" {

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t form_a,
                              cublasOperation_t form_b, int m, int n, int k, const float* alpha,
                              const float* a, int lda, const float* b, int ldb, const float* beta,
                              float* c, int ldc) {
  return single(VENDOR(cublasSgemm_v2), handle, form_a, form_b, m, n, k, alpha, a, lda, b, ldb,
                beta, c, ldc);
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t form_a,
                              cublasOperation_t form_b, int m, int n, int k, const double* alpha,
                              const double* a, int lda, const double* b, int ldb,
                              const double* beta, double* c, int ldc) {
  return single(VENDOR(cublasDgemm_v2), handle, form_a, form_b, m, n, k, alpha, a, lda, b, ldb,
                beta, c, ldc);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t form_a,
                                         cublasOperation_t form_b, int m, int n, int k,
                                         const float* alpha, const float* a, int lda,
                                         long long stride_a, const float* b, int ldb,
                                         long long stride_b, const float* beta, float* c, int ldc,
                                         long long stride_c, int batch) {
  return batched(VENDOR(cublasSgemmStridedBatched), handle, form_a, form_b, m, n, k, alpha, a, lda,
                 stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, batch);
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t form_a,
                                         cublasOperation_t form_b, int m, int n, int k,
                                         const double* alpha, const double* a, int lda,
                                         long long stride_a, const double* b, int ldb,
                                         long long stride_b, const double* beta, double* c, int ldc,
                                         long long stride_c, int batch) {
  return batched(VENDOR(cublasDgemmStridedBatched), handle, form_a, form_b, m, n, k, alpha, a, lda,
                 stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, batch);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t form_a,
                            cublasOperation_t form_b, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType type_a, int lda, const void* b,
                            cudaDataType type_b, int ldb, const void* beta, void* c,
                            cudaDataType type_c, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
  return intercept(
      [&] {
        return read(handle, form_a, form_b, {m, n, k}, alpha, beta, {a, lda}, {b, ldb}, {c, ldc},
                    {type_a, type_b, type_c, compute}, algorithm);
      },
      [&] {
        return VENDOR(cublasGemmEx)(handle, form_a, form_b, m, n, k, alpha, a, type_a, lda, b,
                                    type_b, ldb, beta, c, type_c, ldc, compute, algorithm);
      });
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t form_a,
                                          cublasOperation_t form_b, int m, int n, int k,
                                          const void* alpha, const void* a, cudaDataType type_a,
                                          int lda, long long stride_a, const void* b,
                                          cudaDataType type_b, int ldb, long long stride_b,
                                          const void* beta, void* c, cudaDataType type_c, int ldc,
                                          long long stride_c, int batch,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  return intercept(
      [&] {
        return read(handle, form_a, form_b, {m, n, k, batch}, alpha, beta, {a, lda, stride_a},
                    {b, ldb, stride_b}, {c, ldc, stride_c}, {type_a, type_b, type_c, compute},
                    algorithm);
      },
      [&] {
        return VENDOR(cublasGemmStridedBatchedEx)(handle, form_a, form_b, m, n, k, alpha, a, type_a,
                                                  lda, stride_a, b, type_b, ldb, stride_b, beta, c,
                                                  type_c, ldc, stride_c, batch, compute, algorithm);
      });
}

}  // extern "C"

}  // namespace ladder::preload
