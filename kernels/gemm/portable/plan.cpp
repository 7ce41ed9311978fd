#include "kernels/gemm/portable/plan.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "common/arithmetic.hpp"

namespace ladder::gemm {
namespace {

constexpr std::array<Tiling, 3> tilings{
    {{128, 128, 8, 8, 8, 4, 2}, {64, 128, 8, 8, 8, 4, 4}, {32, 32, 8, 4, 4, 4, 8}}};

// In multiply-adds of one compute unit.
double cost(const Gemm& gemm, const DeviceInfo& device, const Plan& plan) {
  const Tiling& tile = plan.tiling;
  const std::size_t groups = ceil_div(gemm.m, tile.m) * ceil_div(gemm.n, tile.n) * plan.parts;
  const std::size_t waves = ceil_div(groups, device.compute_units * tile.resident);
  const std::size_t depth = ceil_div(gemm.k, plan.parts) + 32;
  return static_cast<double>(waves * tile.resident * (tile.m + 16) * (tile.n + 16)) *
         static_cast<double>(depth);
}

}  // namespace

std::optional<Plan> choose_plan(const Gemm& gemm, const DeviceInfo& device) {
  std::optional<Plan> best;
  for (const Tiling& tiling : tilings) {
    if (tiling.obstacle(gemm.precision, device)) continue;
    for (std::size_t parts = 1; parts <= 32; ++parts) {
      const Plan plan{tiling, parts};
      if (!best || cost(gemm, device, plan) < cost(gemm, device, *best)) best = plan;
    }
  }
  return best;
}

}  // namespace ladder::gemm
