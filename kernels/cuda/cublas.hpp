// What the cuBLAS baselines share.
#pragma once

#include <cublas_v2.h>

#include "kernels/variant.hpp"

namespace ladder {

// Throws DeviceFault unless the status is success.
void check_cublas(cublasStatus_t status);

// The process's one handle, set to the device's stream. TF32 is off, as it is by default.
cublasHandle_t cublas_handle(const Device& device);

Context describe_cublas(const DeviceInfo& device);

}  // namespace ladder
