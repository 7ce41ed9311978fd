// How to multiply: a kernel, its tiles and its split of K, as plain data.
#pragma once

#include <variant>
#include <vector>

#include "kernels/gemm/cpu/plan.hpp"
#include "kernels/gemm/fma/direct.hpp"
#include "kernels/gemm/fma/panels.hpp"
#include "kernels/gemm/fma/pipelined.hpp"
#include "kernels/gemm/fma/skinny.hpp"
#include "kernels/gemm/fma/small_k.hpp"
#include "kernels/gemm/sm80/mma.hpp"
#include "kernels/gemm/sm90/fused.hpp"
#include "kernels/gemm/sm90/ozaki/plan.hpp"
#include "kernels/gemm/sm90/tensor.hpp"
#include "kernels/gemm/sm90/tiled_dmma.hpp"
#include "kernels/gemm/sm90/wgmma.hpp"

namespace ladder::gemm {

using Plan = std::variant<PipelinedPlan, SkinnyPlan, SmallKPlan, DirectPlan, PanelsPlan, MmaPlan,
                          TiledDmmaPlan, WgmmaPlan, FusedPlan, TensorPlan, OzakiPlan, cpu::Plan>;
using Plans = std::vector<Plan>;

// It names the plan among a problem's candidates, and starts with the kernel's name.
inline std::string label_of(const Plan& plan) {
  return std::visit([](const auto& any) { return any.label(); }, plan);
}

inline Prepared prepare_plan(const Plan& plan, const Descriptor& gemm, Device& device,
                             const Operands& operands) {
  Prepared prepared =
      std::visit([&](const auto& any) { return any.prepare(gemm, device, operands); }, plan);
  prepared.configuration = label_of(plan);
  return prepared;
}

}  // namespace ladder::gemm
