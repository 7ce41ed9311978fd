// The host's side of panels.cl, which is `tuned` on OpenCL devices that are not GPUs.
#pragma once

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

Prepared prepare_panels(const Gemm& gemm, Device& device, const Operands& operands);

}  // namespace ladder::gemm
