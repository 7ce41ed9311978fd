#pragma once

#include "kernels/gemm/tensor/plan.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

Prepared prepare_plan(const Gemm& gemm, Device& device, const Operands& operands,
                      const FusedPlan& plan);

}  // namespace ladder::gemm
