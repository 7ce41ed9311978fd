#include "kernels/gemm/portable/plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "common/arithmetic.hpp"

namespace ladder::gemm {
namespace {

// The rates and times here are a least-squares fit to an H100 with a cold cache, over 135 shapes.
// Other GPUs use them as they are, with their own count of compute units.
constexpr std::array<RatedTiling, 13> tilings{{
    // m, n, k, item_m, item_n, lanes_m, resident
    {{128, 128, 8, 8, 16, 8, 2}, 1.18},
    {{128, 128, 16, 8, 8, 4, 2}, 1.26},
    {{64, 128, 16, 8, 8, 4, 3}, 1.27},
    {{128, 64, 16, 8, 8, 4, 3}, 1.29},
    {{64, 64, 16, 8, 4, 4, 4}, 1.35},
    {{32, 128, 16, 8, 8, 4, 6}, 1.32},
    {{128, 32, 16, 8, 4, 8, 4}, 1.42},
    {{128, 16, 16, 4, 4, 8, 4}, 1.67},
    {{16, 128, 16, 4, 4, 4, 4}, 1.60},
    {{64, 32, 16, 4, 4, 4, 6}, 1.47},
    {{32, 64, 16, 4, 4, 4, 6}, 1.50},
    {{32, 32, 32, 4, 4, 4, 8}, 1.69},
    {{32, 32, 16, 4, 4, 4, 8}, 1.48},
}};
constexpr double cycles_a_microsecond = 1980;
constexpr double cycles_per_transposed_value = 4.8;  // operands that lie along k
constexpr double cycles_per_result = 8;
constexpr double cycles_per_load = 2;
constexpr double cycles_per_access_to_c = 26;
constexpr double slab_latency_us = 0.47;
constexpr double wave_start_us = 1.2;
constexpr double memory_bytes_a_microsecond = 2.2e6;
constexpr double finish_start_us = 2.3;
constexpr double finish_bytes_a_microsecond = 4e6;

double real(std::size_t count) { return static_cast<double>(count); }

// For `groups` that run together on one compute unit, whose four schedulers each serve some warps.
double wave_us(const Gemm& gemm, const RatedTiling& rated, std::size_t groups, std::size_t parts) {
  if (groups == 0) return 0;
  const Tiling& tile = rated.tiling;
  const std::size_t slabs = ceil_div(ceil_div(gemm.k, parts), tile.k);
  const double warps = real(ceil_div(groups * tile.group_size() / 32, 4));
  const double results = real(tile.item_m * tile.item_n);
  const double transposed = real((gemm.trans_a ? 0 : tile.m) + (gemm.trans_b ? tile.n : 0));
  const double loads =
      real(tile.m / run_width(gemm.a_stride()) + tile.n / run_width(gemm.b_stride()));
  const double moving = (transposed * cycles_per_transposed_value + loads * cycles_per_load) /
                        real(tile.group_size());
  const double slab_cycles = real(tile.k * element_bytes(gemm.precision) / sizeof(float)) *
                             (results * rated.cycles_per_fma + moving);
  const double accesses = (gemm.beta != 0 && parts == 1 ? 2 : 1) / real(run_width(gemm.n));
  const double store_cycles = results * (cycles_per_result + accesses * cycles_per_access_to_c);
  return wave_start_us +
         real(slabs) * std::hypot(warps * slab_cycles / cycles_a_microsecond, slab_latency_us) +
         warps * store_cycles / cycles_a_microsecond;
}

double estimate_us(const Gemm& gemm, const DeviceInfo& device, const RatedTiling& rated,
                   std::size_t tiles, std::size_t parts) {
  const std::size_t resident = rated.tiling.resident_in(gemm.precision);
  const std::size_t groups = ceil_div(tiles * parts, device.compute_units);
  const double compute = real(groups / resident) * wave_us(gemm, rated, resident, parts) +
                         wave_us(gemm, rated, groups % resident, parts);

  const double element = real(element_bytes(gemm.precision));
  const double written = real(parts) * real(gemm.m * gemm.n) * element;
  const double memory =
      (real((gemm.m + gemm.n) * gemm.k) * element + written) / memory_bytes_a_microsecond;
  const double finish = parts > 1 ? finish_start_us + written / finish_bytes_a_microsecond : 0;
  // Compute and memory overlap, but not fully.
  return std::cbrt(std::pow(compute, 3) + std::pow(memory, 3)) + finish;
}

// Large sums leave a compute unit few warps, which the model does not see. Those hide little of the
// start and the stores, so they want a long K; and doubles must still fit in registers.
bool suits(const Tiling& tiling, const Gemm& gemm) {
  const std::size_t sums = tiling.item_m * tiling.item_n;
  if (gemm.precision != Precision::f64) return sums <= 64 || gemm.k >= 1024;
  return sums < 64 || (sums == 64 && tiling.group_size() >= 128);
}

// The splits worth a look: a few small ones, and those that give each compute unit equal work.
std::vector<std::size_t> candidate_parts(const Gemm& gemm, const DeviceInfo& device,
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

std::span<const RatedTiling> rated_tilings() { return tilings; }

std::optional<Plan> choose_plan(const Gemm& gemm, const DeviceInfo& device) {
  std::optional<Plan> best;
  double best_us = INFINITY;
  for (RatedTiling rated : tilings) {
    // Doubles take twice the local memory, and large tiles are worth a thinner slab.
    if (rated.tiling.k == 16 && rated.tiling.obstacle(gemm.precision, device)) rated.tiling.k = 8;
    if (!suits(rated.tiling, gemm) || rated.tiling.obstacle(gemm.precision, device)) continue;
    const std::size_t tiles = ceil_div(gemm.m, rated.tiling.m) * ceil_div(gemm.n, rated.tiling.n);
    for (const std::size_t parts : candidate_parts(gemm, device, rated.tiling, tiles)) {
      if (const double us = estimate_us(gemm, device, rated, tiles, parts); us < best_us) {
        best = {rated.tiling, parts};
        best_us = us;
      }
    }
  }
  return best;
}

}  // namespace ladder::gemm
