#include "kernels/gemm/portable/shallow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "common/arithmetic.hpp"
#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

constexpr std::size_t group_size = 256;
constexpr std::array<ShallowPlan, 6> plans{{{8, 4}, {8, 2}, {8, 1}, {4, 4}, {4, 2}, {4, 1}}};

// A plan's tiles, on one problem.
struct Tiles {
  Tiles(const Gemm& gemm, const ShallowPlan& plan)
      : m(8 * plan.item_m),
        n(32 * plan.item_n),
        k(round_up(gemm.k, 8)),
        halo(gemm.n % 8 != 0 && gemm.n > n && plan.item_n > 1 ? 8 : 0),
        count(ceil_div(gemm.m, m) * ceil_div(gemm.n + halo, n)),
        slab_values(k * (m + round_up(n + halo, 32) + 8)) {}

  std::size_t m;
  std::size_t n;
  std::size_t k;
  std::size_t halo;
  std::size_t count;
  std::size_t slab_values;
};

// Roughly, the instructions that one warp of each of a compute unit's groups issues.
std::size_t cost(const ShallowPlan& plan, const Tiles& tiles, const DeviceInfo& device) {
  const std::size_t products = plan.item_m * plan.item_n * (tiles.k + 5);
  const std::size_t local_reads = 2 * tiles.k * (plan.item_m / 4 + plan.item_n);
  const std::size_t start = 100 + 4 * tiles.slab_values / group_size;
  return ceil_div(tiles.count, device.compute_units) * (products + local_reads + start);
}

bool is_shallow(const Gemm& gemm) {
  if (gemm.k == 0 || gemm.k > (gemm.precision == Precision::f64 ? 32 : 48)) return false;
  if (gemm.m * gemm.n <= 1U << 17) return true;
  // The pipelined kernel has narrower tiles, and multiplies faster once its stores are whole too.
  return std::min(gemm.m, gemm.n) > 16 &&
         (gemm.k <= 24 || gemm.n % 4 != 0 || gemm.beta != 0 || gemm.m * gemm.n <= 1U << 21);
}

}  // namespace

std::optional<ShallowPlan> plan_shallow(const Gemm& gemm, const DeviceInfo& device) {
  if (!is_shallow(gemm)) return std::nullopt;
  std::optional<ShallowPlan> best;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const ShallowPlan& plan : plans) {
    const Tiles tiles(gemm, plan);
    if (static_obstacle(device, group_size, tiles.slab_values, gemm.precision)) continue;
    if (const std::size_t instructions = cost(plan, tiles, device); instructions < least) {
      best = plan;
      least = instructions;
    }
  }
  return best;
}

Prepared prepare_shallow(const Gemm& gemm, Device& device, const Operands& operands,
                         const ShallowPlan& plan) {
  const Tiles tiles(gemm, plan);
  const bool reads_c = gemm.beta != 0;
  const std::size_t registers =
      48 + plan.item_m * plan.item_n * (reads_c ? 2 : 1) * element_bytes(gemm.precision) / 4;
  const Defines defines{{"ITEM_M", plan.item_m}, {"ITEM_N", plan.item_n},
                        {"TILE_K", tiles.k},     {"HALO", tiles.halo},
                        {"READS_C", reads_c},    {"RESIDENT", 256 / registers}};
  return {device.compile(portable_source("shallow", gemm, defines))
              .bind(Grid::linear(tiles.count, group_size), gemm_arguments(gemm, operands)),
          fmt::format("shallow, {}x{} tiles", tiles.m, tiles.n)};
}

}  // namespace ladder::gemm
