#include "kernels/gemm/cuda/tensor_map.hpp"

#include <fmt/format.h>

#include <array>

#include "common/arithmetic.hpp"
#include "common/cuda/cuda.hpp"
#include "common/errors.hpp"

namespace ladder::gemm {
namespace {

// Looked up at run time, so that the program starts on a machine with no driver.
auto find_encoder() {
  constexpr unsigned since_version = 12000;
  void* encoder = nullptr;
  cuda::check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encoder, since_version,
                                               cudaEnableDefault),
              "finding the tensor-map encoder");
  if (encoder == nullptr) throw DeviceFault("the NVIDIA driver has no tensor-map encoder");
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encoder);
}

CUtensorMap encode_map(const Operand& matrix, std::size_t lines, std::size_t width,
                       CUtensorMapSwizzle swizzle, std::size_t comb = 0, std::size_t combs = 1) {
  static const auto encode = find_encoder();
  const std::size_t element = element_bytes(matrix.precision);
  const std::size_t all_lines = matrix.along_k ? matrix.rows : matrix.depth;
  // A map cannot be empty, so a comb with no line repeats the first: its results are never stored.
  const std::size_t first_line = comb < all_lines ? comb : 0;
  const std::size_t start = first_line * matrix.stride() * element;
  const std::array<cuuint64_t, 2> sizes{start % 16 / element + matrix.stride(),
                                        ceil_div(all_lines - first_line, combs)};
  const cuuint64_t pitch_bytes = combs * matrix.stride() * element;
  const std::array box{static_cast<cuuint32_t>(width), static_cast<cuuint32_t>(lines)};
  const std::array<cuuint32_t, 2> steps{1, 1};
  // Only TF32 is converted on the way: it is rounded, where the tensor cores would truncate it.
  const auto type = matrix.precision == Precision::tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                    : element == 2                      ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                        : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  CUtensorMap map{};
  const CUresult status =
      encode(&map, type, sizes.size(), matrix.buffer.as<char>() + start / 16 * 16, sizes.data(),
             &pitch_bytes, box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
             CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw DeviceFault(fmt::format("CUDA driver error {} encoding a tensor map", int{status}));
  }
  return map;
}

}  // namespace

CUtensorMap Operand::swizzled_boxes(std::size_t lines) const {
  return encode_map(*this, lines, line_bytes / element_bytes(precision),
                    CU_TENSOR_MAP_SWIZZLE_128B);
}

CUtensorMap Operand::plain_boxes(std::size_t lines, std::size_t width, std::size_t comb,
                                 std::size_t combs) const {
  return encode_map(*this, lines, width, CU_TENSOR_MAP_SWIZZLE_NONE, comb, combs);
}

}  // namespace ladder::gemm
