// cublasLtMatmul, whose arguments are mostly inside its descriptors.
#include <cublasLt.h>

#include <array>

#include "kernels/library/preload/cuda/types.hpp"
#include "kernels/library/preload/serve.hpp"
#include "kernels/library/preload/symbols.hpp"

namespace ladder::preload {
namespace {

// An attribute that this release of cuBLASLt lacks reads as zero.
template <class T>
T get(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute) {
  T value = T(0);
  std::size_t written = 0;
  VENDOR(cublasLtMatmulDescGetAttribute)(product, attribute, static_cast<void*>(&value), sizeof(T),
                                         &written);
  return value;
}

template <class T>
T get(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attribute) {
  T value{};
  std::size_t written = 0;
  VENDOR(cublasLtMatrixLayoutGetAttribute)(layout, attribute, &value, sizeof(T), &written);
  return value;
}

// op(X), as a column-major operand.
struct Layout {
  Layout(cublasLtMatrixLayout_t of, cublasOperation_t form = CUBLAS_OP_N)
      : type(get<cudaDataType>(of, CUBLASLT_MATRIX_LAYOUT_TYPE)),
        rows(get<std::int64_t>(of, CUBLASLT_MATRIX_LAYOUT_ROWS)),
        columns(get<std::int64_t>(of, CUBLASLT_MATRIX_LAYOUT_COLS)),
        stride(get<std::int64_t>(of, CUBLASLT_MATRIX_LAYOUT_LD)),
        batch(get<std::int32_t>(of, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)),
        batch_stride(get<std::int64_t>(of, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)) {
    // CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, which CUDA 12.8's header lacks.
    constexpr auto batch_mode = static_cast<cublasLtMatrixLayoutAttribute_t>(8);
    const auto order = get<cublasLtOrder_t>(of, CUBLASLT_MATRIX_LAYOUT_ORDER);
    is_strided = is_form(form) && (order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW) &&
                 get<std::uint32_t>(of, batch_mode) == 0 &&
                 get<std::int64_t>(of, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET) == 0;
    transposed = (form != CUBLAS_OP_N) != (order == CUBLASLT_ORDER_ROW);
    if (form != CUBLAS_OP_N) std::swap(rows, columns);
  }

  bool operator==(const Layout&) const = default;

  // In a product whose C is by rows, it is the other matrices that count as transposed.
  Operand at(const void* address, const Layout& c) const {
    return {address, stride, batch_stride, transposed != c.transposed};
  }

  cudaDataType type;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t stride;
  std::int64_t batch;
  std::int64_t batch_stride;
  bool is_strided;
  bool transposed;
};

// Returns whether the library has that epilogue.
bool read_epilogue(cublasLtMatmulDesc_t product, kernel_ladder_gemm& gemm) {
  const auto epilogue = get<std::uint32_t>(product, CUBLASLT_MATMUL_DESC_EPILOGUE);
  const std::uint32_t activation = epilogue & ~CUBLASLT_EPILOGUE_BIAS;
  if (activation == CUBLASLT_EPILOGUE_RELU) gemm.activation = KERNEL_LADDER_RELU;
  if (activation == CUBLASLT_EPILOGUE_GELU) gemm.activation = KERNEL_LADDER_GELU;
  if (gemm.activation == KERNEL_LADDER_NO_ACTIVATION && epilogue != CUBLASLT_EPILOGUE_BIAS &&
      epilogue != CUBLASLT_EPILOGUE_DEFAULT)
    return false;
  const auto* bias = get<const void*>(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER);
  if (activation == epilogue) return bias == nullptr;
  gemm.bias = bias;
  const auto type = get<std::int32_t>(product, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
  const cudaDataType own = gemm.type == KERNEL_LADDER_F64 ? CUDA_R_64F : CUDA_R_32F;
  return gemm.bias != nullptr && (type == -1 || type == own) &&
         get<std::int64_t>(product, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE) == 0;
}

bool has_no_extras(cublasLtMatmulDesc_t product) {
  const auto is_unset = [&](auto attribute) { return get<std::int32_t>(product, attribute) == 0; };
  const auto is_null = [&](auto attribute) { return get<void*>(product, attribute) == nullptr; };
  return is_unset(CUBLASLT_MATMUL_DESC_TRANSC) && is_unset(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET) &&
         get<cublasFillMode_t>(product, CUBLASLT_MATMUL_DESC_FILL_MODE) == CUBLAS_FILL_MODE_FULL &&
         std::ranges::all_of(
             std::initializer_list{
                 CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
                 CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
                 CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER},
             is_null);
}

struct Matrix {
  const void* address;
  cublasLtMatrixLayout_t layout;
};

std::optional<Request> read(cublasLtMatmulDesc_t product, const void* alpha, const void* beta,
                            const std::array<Matrix, 4>& matrices, cudaStream_t stream) {
  if (product == nullptr || std::ranges::contains(matrices, nullptr, &Matrix::layout))
    return std::nullopt;
  const auto& [of_a, of_b, of_c, of_d] = matrices;
  const Layout a(of_a.layout, get<cublasOperation_t>(product, CUBLASLT_MATMUL_DESC_TRANSA));
  const Layout b(of_b.layout, get<cublasOperation_t>(product, CUBLASLT_MATMUL_DESC_TRANSB));
  const Layout d(of_d.layout);
  if (!a.is_strided || !b.is_strided || !d.is_strided || a.rows != d.rows || a.columns != b.rows ||
      b.columns != d.columns || a.batch != d.batch || b.batch != d.batch)
    return std::nullopt;
  const auto gemm = from_blas(d.transposed ? Order::row_major : Order::column_major,
                              {d.rows, d.columns, a.columns, d.batch}, a.at(of_a.address, d),
                              b.at(of_b.address, d), d.at(of_d.address, d));
  if (!gemm) return std::nullopt;

  const cudaDataType scale_type = d.type == CUDA_R_64F ? d.type : CUDA_R_32F;
  if (get<std::int32_t>(product, CUBLASLT_MATMUL_DESC_POINTER_MODE) != CUBLASLT_POINTER_MODE_HOST ||
      get<cudaDataType>(product, CUBLASLT_MATMUL_DESC_SCALE_TYPE) != scale_type)
    alpha = beta = nullptr;
  const auto compute = get<cublasComputeType_t>(product, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE);
  Request request = cuda_request(*gemm, {a.type, b.type, d.type, compute}, alpha, beta, stream);
  const bool knows_epilogue = read_epilogue(product, request.gemm);
  // The library adds a bias along its own rows, and has one matrix for C and D.
  request.may_serve = request.may_serve && knows_epilogue && has_no_extras(product) &&
                      !(d.transposed && request.gemm.bias != nullptr) &&
                      (of_c.layout == of_d.layout || Layout(of_c.layout) == d) &&
                      (of_c.address == of_d.address || request.gemm.beta == 0);
  return request;
}

}  // namespace

extern "C" cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                         const void* alpha, const void* a,
                                         cublasLtMatrixLayout_t layout_a, const void* b,
                                         cublasLtMatrixLayout_t layout_b, const void* beta,
                                         const void* c, cublasLtMatrixLayout_t layout_c, void* d,
                                         cublasLtMatrixLayout_t layout_d,
                                         const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                                         std::size_t workspace_bytes, cudaStream_t stream) {
  return intercept(
      [&] {
        auto request = read(product, alpha, beta,
                            {{{a, layout_a}, {b, layout_b}, {c, layout_c}, {d, layout_d}}}, stream);
        if (request) {
          request->may_serve &= handle != nullptr;
          request->workspace = workspace;
          request->workspace_bytes = workspace_bytes;
        }
        return request;
      },
      [&] {
        return VENDOR(cublasLtMatmul)(handle, product, alpha, a, layout_a, b, layout_b, beta, c,
                                      layout_c, d, layout_d, algorithm, workspace, workspace_bytes,
                                      stream);
      });
}

}  // namespace ladder::preload
