// The plans of each tensor-core kernel. K is at least 1.
#pragma once

#include "kernels/gemm/plan.hpp"

namespace ladder::gemm {

Plans mma_plans(const Descriptor& gemm, const DeviceInfo& device, bool dmma);
Plans tiled_dmma_plans(const Descriptor& gemm, const DeviceInfo& device);
Plans wgmma_plans(const Descriptor& gemm, const DeviceInfo& device);
Plans tensor_plans(const Descriptor& gemm, const DeviceInfo& device);
Plans fused_plans(const Descriptor& gemm, const DeviceInfo& device);

}  // namespace ladder::gemm
