#pragma once

#include "kernels/gemm/tensor/plan.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

Prepared prepare_plan(const Gemm& gemm, Device& device, const Operands& operands,
                      const MmaPlan& plan);

// Takes any shape: one that is not worth splitting goes to the best plain kernel.
Prepared prepare_mma_or_fma(const Gemm& gemm, Device& device, const Operands& operands);

}  // namespace ladder::gemm
