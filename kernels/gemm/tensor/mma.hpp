#pragma once

#include "kernels/gemm/tensor/plan.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

Prepared prepare_plan(const Gemm& gemm, Device& device, const Operands& operands,
                      const MmaPlan& plan);

// These take any shape. The first uses no tensor cores, and the second only where they gain.
Prepared prepare_fma(const Gemm& gemm, Device& device, const Operands& operands);
Prepared prepare_mma_or_fma(const Gemm& gemm, Device& device, const Operands& operands);

}  // namespace ladder::gemm
