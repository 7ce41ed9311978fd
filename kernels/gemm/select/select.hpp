// The one place where a plan is chosen. Nothing here needs the device itself.
#pragma once

#include "kernels/gemm/plan.hpp"

namespace ladder::gemm {

// The kernels that may serve.
enum class Math {
  fma,    // IEEE multiply-adds only, which those of DMMA are
  mma,    // float32 split into TF32, by mma.sync; or the above
  split,  // float32 or float64 split in any way that the device has; or the above
  tensor  // the tensor cores in a reduced precision, or a kernel that is more precise
};

double expected_us(const Plan& plan, const Descriptor& gemm, const DeviceInfo& device);

// Every legal plan, once, in the order of that time. None, if no kernel fits the device.
Plans candidates(const Descriptor& gemm, const DeviceInfo& device, Math math);

}  // namespace ladder::gemm
