#include "kernels/gemm/select/fma_plans.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "common/arithmetic.hpp"

namespace ladder::gemm {
namespace {

constexpr std::array<Tiling, 13> tilings{{
    // m, n, k, item_m, item_n, lanes_m, resident
    {128, 128, 8, 8, 16, 8, 2},
    {128, 128, 16, 8, 8, 4, 2},
    {64, 128, 16, 8, 8, 4, 3},
    {128, 64, 16, 8, 8, 4, 3},
    {64, 64, 16, 8, 4, 4, 4},
    {32, 128, 16, 8, 8, 4, 6},
    {128, 32, 16, 8, 4, 8, 4},
    {128, 16, 16, 4, 4, 8, 4},
    {16, 128, 16, 4, 4, 4, 4},
    {64, 32, 16, 4, 4, 4, 6},
    {32, 64, 16, 4, 4, 4, 6},
    {32, 32, 32, 4, 4, 4, 8},
    {32, 32, 16, 4, 4, 4, 8},
}};

// Large sums leave a compute unit few warps, which the model does not see. Those hide little of the
// start and the stores, so they want a long K; and doubles must still fit in registers.
bool suits(const Tiling& tiling, const Descriptor& gemm) {
  const std::size_t sums = tiling.item_m * tiling.item_n;
  if (gemm.precision != Precision::f64) return sums <= 64 || gemm.k >= 1024;
  return sums < 64 || (sums == 64 && tiling.group_size() >= 128);
}

// The splits worth a look: a few small ones, and those that give each compute unit equal work.
std::vector<std::size_t> candidate_parts(const Descriptor& gemm, const DeviceInfo& device,
                                         const Tiling& tiling, std::size_t tiles) {
  constexpr std::size_t shortest_part = 32;
  std::vector<std::size_t> candidates{1, 2, 3, 4};
  for (std::size_t groups = 1; groups <= 2 * tiling.resident; ++groups) {
    candidates.push_back(groups * device.compute_units / tiles);
  }
  const std::size_t most = std::clamp<std::size_t>(gemm.k / shortest_part, 1, Grid::max_height);
  for (std::size_t& parts : candidates) parts = std::clamp<std::size_t>(parts, 1, most);
  return candidates;
}

}  // namespace

std::span<const Tiling> all_tilings() { return tilings; }

Plans pipelined_plans(const Descriptor& gemm, const DeviceInfo& device) {
  Plans plans;
  for (Tiling tiling : tilings) {
    // Doubles take twice the local memory, and large tiles are worth a thinner slab.
    if (tiling.k == 16 && tiling.obstacle(gemm.precision, device)) tiling.k = 8;
    if (!suits(tiling, gemm) || tiling.obstacle(gemm.precision, device)) continue;
    const std::size_t tiles = gemm.batch * ceil_div(gemm.m, tiling.m) * ceil_div(gemm.n, tiling.n);
    for (const std::size_t parts : candidate_parts(gemm, device, tiling, tiles)) {
      plans.emplace_back(PipelinedPlan{tiling, parts});
    }
  }
  return plans;
}

Plans skinny_plans(const Descriptor& gemm, const DeviceInfo& device, bool f64_sums) {
  const SkinnyView view(gemm, device);
  // Tiles take over sooner where there is little to read for each result.
  const std::size_t most_lines = gemm.k >= 64 || view.long_lines <= 16384 ? 8 : 4;
  // In doubles, these are too many from six short lines on.
  const std::size_t local_values =
      (SkinnyView::item_lines * view.short_lines + 1) * view.group_size;
  if (view.short_lines > most_lines ||
      static_obstacle(device, view.group_size, local_values,
                      f64_sums ? Precision::f64 : gemm.precision)) {
    return {};
  }
  Plans plans;
  for (std::size_t depth_items = 1; depth_items <= view.group_size; depth_items *= 2) {
    const std::size_t loads = ceil_div(gemm.k, depth_items * view.load_depth);
    for (const std::size_t groups_for_each_unit : {0, 1, 2, 4}) {
      const std::size_t room =
          groups_for_each_unit * device.compute_units / view.groups(depth_items) / gemm.batch;
      plans.emplace_back(
          SkinnyPlan{depth_items, std::max<std::size_t>(std::min(room, loads), 1), f64_sums});
    }
  }
  return plans;
}

Plans small_k_plans(const Descriptor& gemm, const DeviceInfo& device) {
  if (gemm.k == 0 || gemm.k > (gemm.precision == Precision::f64 ? 32 : 48)) return {};
  Plans plans;
  for (const SmallKPlan plan : {SmallKPlan{8, 4}, {8, 2}, {8, 1}, {4, 4}, {4, 2}, {4, 1}}) {
    if (!static_obstacle(device, SmallKPlan::group_size, plan.tiles(gemm).slab_values,
                         gemm.precision))
      plans.emplace_back(plan);
  }
  return plans;
}

Plans direct_plans(const Descriptor& gemm, const DeviceInfo& device) {
  if (gemm.batch == 1 || std::max({gemm.m, gemm.n, gemm.k}) >= 32) return {};
  Plans plans;
  for (const std::size_t rows : {1, 2, 4, 8, 12, 16, 24, 32}) {
    const DirectPlan plan{rows};
    const DirectPlan::Groups groups = plan.groups(gemm);
    if (!static_obstacle(device, DirectPlan::group_size, groups.lines * groups.pitch,
                         gemm.precision))
      plans.emplace_back(plan);
  }
  return plans;
}

Plans panels_plans(const Descriptor& gemm, const DeviceInfo& device) {
  // As many sums as the registers hold: 32 come with 64-byte vectors, and 16 with narrower ones.
  const std::size_t bytes = std::clamp<std::size_t>(std::bit_floor(device.vector_bytes), 16, 64);
  const std::size_t lanes = bytes / element_bytes(gemm.precision);
  const std::size_t widest = gemm.n <= lanes ? 1 : bytes == 64 && gemm.n > 2 * lanes ? 4 : 2;
  // Parts of K pack nothing twice, but must be long enough to repay adding up their sums.
  const std::size_t least_depth = std::max<std::size_t>(2048, 8 * std::max(gemm.m, gemm.n));
  const std::size_t units = ceil_div(device.compute_units, gemm.batch);
  Plans plans;
  for (std::size_t parts = std::clamp<std::size_t>(gemm.k / least_depth, 1, units); parts > 0;
       --parts) {
    for (std::size_t vectors = widest; vectors > 0 && units % parts == 0; vectors /= 2) {
      plans.emplace_back(PanelsPlan{vectors == 1 ? 8U : 6U, vectors, lanes, parts});
    }
  }
  return plans;
}

}  // namespace ladder::gemm
