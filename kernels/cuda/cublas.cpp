#include "kernels/cuda/cublas.hpp"

#include <cublasLt.h>
#include <fmt/format.h>

#include <cstdlib>

#include "common/cuda/cuda.hpp"
#include "common/errors.hpp"

namespace ladder {

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceFault(fmt::format("cuBLAS error: {}", cublasGetStatusString(status)));
}

cublasHandle_t cublas_handle(const Device& device) {
  // Slow to create, and never destroyed: the runtime may be gone before static objects are.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasCreate(&handle));
  check_cublas(cublasSetStream(handle, cuda::stream_of(device)));
  return handle;
}

Context describe_cublas(const DeviceInfo& /*device*/) {
  const std::size_t version = cublasLtGetVersion();
  Context context{{"cublas_version",
                   fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100)}};
  // These outrank whatever the program asks for.
  for (const std::string name : {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION",
                                 "CUBLAS_EMULATE_DOUBLE_PRECISION"}) {
    if (std::getenv(name.c_str()) == nullptr) continue;
    context["warning_cublas_precision"] =
        fmt::format("The CUDA baseline may not compute in its row's precision: {} is set.", name);
  }
  return context;
}

}  // namespace ladder
