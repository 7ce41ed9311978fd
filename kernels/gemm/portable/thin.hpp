// The host's side of thin.cl, which `tuned` uses when C has only a few rows or columns.
#pragma once

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

// Whether the shape is for this kernel, and the device can hold its work-groups.
bool suits_thin(const Gemm& gemm, const DeviceInfo& device);

Prepared prepare_thin(const Gemm& gemm, Device& device, const Operands& operands);

}  // namespace ladder::gemm
