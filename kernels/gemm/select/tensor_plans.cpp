#include "kernels/gemm/select/tensor_plans.hpp"

#include <array>
#include <set>

#include "kernels/gemm/select/gpu_model.hpp"

namespace ladder::gemm {
namespace {

// How many times `places` could hold all of the batch's tiles.
std::size_t room(std::size_t places, const auto& plan, const Descriptor& gemm) {
  return places / plan.tiles(gemm) / gemm.batch;
}

// Adds the plan with K whole, and in about each of `counts` parts. A part is made of `stretches`
// stretches, whose depth is a multiple of `step`.
void add_splits(Plans& plans, auto plan, std::size_t k, std::set<std::size_t> counts,
                std::size_t stretches, std::size_t step) {
  counts.erase(0);
  counts.insert(1);
  for (const std::size_t count : counts) {
    const SplitK split(k, count * stretches, step);
    plan.depth = split.depth;
    plan.k_splits = ceil_div(split.count, stretches);
    plans.emplace_back(plan);
  }
}

// The multiples of eight that cut `rows` evenly, for each limit from `least` to `most`.
std::set<std::size_t> even_widths(std::size_t rows, std::size_t least, std::size_t most) {
  std::set<std::size_t> widths;
  for (std::size_t limit = least; limit <= most; limit += 8)
    widths.insert(round_up(ceil_div(rows, ceil_div(rows, limit)), 8));
  return widths;
}

// Layouts whose warps share K, for few tiles, and some whose warps share operands in L1.
std::vector<MmaPlan> mma_layouts() {
  std::vector<MmaPlan> layouts{{32, 8, 4, 1, 2},  {16, 16, 1, 4, 2}, {16, 16, 2, 2, 1},
                               {32, 16, 4, 1, 2}, {16, 32, 1, 4, 2}, {16, 32, 2, 2, 1},
                               {32, 32, 1, 2, 2}, {32, 32, 2, 2, 1}, {64, 32, 1, 4, 2},
                               {64, 32, 1, 4, 1}};
  constexpr std::array<std::pair<std::size_t, std::size_t>, 8> tiles{
      {{16, 8}, {32, 8}, {16, 16}, {32, 16}, {16, 32}, {32, 32}, {48, 32}, {64, 32}}};
  for (const auto& [warp_m, warp_n] : tiles) {
    // The narrowest tall tile waits too long for its loads in a small work-group.
    const std::size_t fewest = warp_m == 4 * warp_n ? 8 : 4;
    for (std::size_t warps_k = fewest; warps_k <= 16; warps_k *= 2) {
      layouts.push_back({warp_m, warp_n, 1, 1, warps_k});
    }
  }
  return layouts;
}

}  // namespace

Plans mma_plans(const Descriptor& gemm, const DeviceInfo& device, bool dmma) {
  Plans plans;
  for (MmaPlan plan : mma_layouts()) {
    plan.dmma = dmma;
    if (32 * plan.warps() > device.max_group_size) continue;
    // In doubles the largest tile has too few registers left to be quick.
    if (plan.resident() == 0 || (dmma && plan.warp_m == 64)) continue;
    const std::size_t spare = room(device.compute_units * plan.resident(), plan, gemm);
    // Where there is no room, a few parts can still even out a small count of waves.
    const std::size_t most = spare == 0 && gemm.results() < 1U << 20 ? 4 : spare;
    add_splits(plans, plan, gemm.k, {spare / 2, most}, plan.warps_k, 16);
  }
  return plans;
}

Plans tiled_dmma_plans(const Descriptor& gemm, const DeviceInfo& device) {
  Plans plans;
  // A warp's tile is whole instructions, whose sums fit in its registers.
  for (const auto& [warps_m, warps_n] : {std::pair{2U, 2U}, {1, 4}, {4, 1}, {4, 2}, {2, 4}}) {
    for (std::size_t warp_m = 16; warp_m <= std::min(128 / warps_m, 64U); warp_m += 16) {
      for (std::size_t warp_n = 8; warp_n <= 128 / warps_n; warp_n += 8) {
        TiledDmmaPlan plan{warps_m * warp_m, warps_n * warp_n, warps_m, warps_n};
        if (warp_m * warp_n > 64 * 32 || plan.warp_lines() > 96) continue;
        for (std::size_t blocks = 0; blocks <= plan.resident(); ++blocks) {
          plan.k_splits = std::clamp<std::size_t>(room(blocks * device.compute_units, plan, gemm),
                                                  1, ceil_div(gemm.k, 64));
          plans.emplace_back(plan);
        }
      }
    }
  }
  return plans;
}

Plans wgmma_plans(const Descriptor& gemm, const DeviceInfo& device) {
  Plans plans;
  for (std::size_t tile_n = 32; tile_n <= 128;
       tile_n += 32) {  // it keeps three sums of each element
    for (const auto& plan : {WgmmaPlan{tile_n, 1, 1}, {tile_n, 2, 1}, {tile_n, 1, 2}}) {
      add_splits(plans, plan, gemm.k, {room(device.compute_units, plan, gemm)}, 1, 64);
    }
  }
  return plans;
}

Plans tensor_plans(const Descriptor& gemm, const DeviceInfo& device) {
  Plans plans;
  // A box of C, or of a 16-bit operand that lies across K, is 64 wide.
  const std::set<std::size_t> whole_boxes{64, 128, 192, 256};
  for (const bool swapped : {false, true}) {
    const bool any_width =
        swapped && (!gemm.trans_a || TensorPlan{.swapped = true}.copies(gemm, false));
    for (const std::size_t tile_n : any_width ? even_widths(gemm.m, 8, 256) : whole_boxes) {
      for (const std::size_t tile_m : {128, 64}) {
        for (const Ring ring :
             {Ring{tile_m, tile_n, 1, 1}, {tile_m, tile_n, 2, 1}, {tile_m, tile_n, 1, 2}}) {
          if (tile_n % (8 * ring.cluster_m) != 0) continue;  // the swizzle spans eight lines
          const TensorPlan plan{ring, swapped};
          add_splits(plans, plan, gemm.k, {room(device.compute_units, plan, gemm)}, 1, 64);
        }
      }
    }
  }
  return plans;
}

Plans fused_plans(const Descriptor& gemm, const DeviceInfo& device) {
  Plans plans;
  for (const std::size_t tile_n : even_widths(std::min(gemm.m, gemm.n), 16, 128)) {
    for (const std::size_t cluster : {1, 2, 3, 4, 8}) {
      const FusedPlan plan{gemm.n >= gemm.m, tile_n, cluster};
      const std::size_t spare = room(usable_units(device, cluster) / cluster, plan, gemm);
      add_splits(plans, plan, gemm.k, {spare / 2, spare}, cluster, 32);
    }
    const FusedPlan plan{gemm.n >= gemm.m, tile_n, 1, 1, round_up(gemm.k, 32), true};
    const std::size_t at_once = plan.matrices_at_once(gemm, device);
    if (at_once > 0 && at_once < gemm.batch) plans.emplace_back(plan);
  }
  return plans;
}

}  // namespace ladder::gemm
