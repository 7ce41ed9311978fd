#include <cuda.h>
#include <fmt/format.h>

#include <bit>

#include "common/cuda/cuda.hpp"
#include "common/errors.hpp"

namespace ladder::cuda {
namespace {

// Looked up at run time, so that the program starts on a machine with no driver.
auto find_encoder() {
  constexpr unsigned since_version = 12000;
  void* encoder = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encoder, since_version,
                                         cudaEnableDefault),
        "finding the tensor-map encoder");
  if (encoder == nullptr) throw DeviceFault("the NVIDIA driver has no tensor-map encoder");
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encoder);
}

}  // namespace

TensorMap encode_tensor_map(const TensorLayout& of, void* buffer) {
  static const auto encode = find_encoder();
  const std::array<cuuint32_t, 3> box{static_cast<cuuint32_t>(of.box[0]),
                                      static_cast<cuuint32_t>(of.box[1]), 1};
  const std::array<cuuint32_t, 3> steps{1, 1, 1};
  const auto type = of.precision == Precision::tf32    ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                    : element_bytes(of.precision) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                       : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  CUtensorMap map{};
  const CUresult status = encode(
      &map, type, of.sizes.size(), static_cast<char*>(buffer) + of.offset_bytes, of.sizes.data(),
      of.stride_bytes.data(), box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
      of.swizzled ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_NONE,
      CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw DeviceFault(fmt::format("CUDA driver error {} encoding a tensor map", int{status}));
  }
  return std::bit_cast<TensorMap>(map);
}

}  // namespace ladder::cuda
