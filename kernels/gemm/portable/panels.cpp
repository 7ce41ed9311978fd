#include "kernels/gemm/portable/panels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/arithmetic.hpp"
#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

struct Tile {
  std::size_t rows = 0;
  std::size_t vectors = 0;
  std::size_t lanes = 0;

  std::size_t width() const { return vectors * lanes; }
};

// As many sums as the registers hold: 32 come with 64-byte vectors, and 16 with narrower ones.
Tile choose_tile(const Gemm& gemm, const DeviceInfo& device) {
  const std::size_t bytes = std::clamp<std::size_t>(std::bit_floor(device.vector_bytes), 16, 64);
  const std::size_t lanes = bytes / element_bytes(gemm.precision);
  if (gemm.n <= lanes) return {8, 1, lanes};
  return {6, bytes == 64 && gemm.n > 2 * lanes ? 4U : 2U, lanes};
}

}  // namespace

Prepared prepare_panels(const Gemm& gemm, Device& device, const Operands& operands) {
  const DeviceInfo& info = device.info();
  const Tile tile = choose_tile(gemm, info);

  // A block of B has to fit in local memory, and should in the second-level cache.
  const std::size_t block_bytes = std::min<std::size_t>(info.local_memory_bytes, 272U << 10);
  const std::size_t rows_of_panels = block_bytes / element_bytes(gemm.precision) / tile.width();
  const std::size_t depth = std::min<std::size_t>(256, rows_of_panels - 1);
  const std::size_t panels = rows_of_panels / (depth + 1);

  // Parts of K pack nothing twice, but must be long enough to repay adding up their sums.
  const std::size_t least_part_k = std::max<std::size_t>(2048, 8 * std::max(gemm.m, gemm.n));
  std::size_t parts_of_k = std::clamp<std::size_t>(gemm.k / least_part_k, 1, info.compute_units);
  while (info.compute_units % parts_of_k != 0) --parts_of_k;

  // Work-items that share rows share nothing else, but those that share columns each pack them.
  // So rows are divided only where the columns are too few to give every unit a wide block.
  const std::size_t all_panels = ceil_div(gemm.n, tile.width());
  const std::size_t units = info.compute_units / parts_of_k;
  const std::size_t wanted_across = gemm.m > gemm.n ? 1 : std::min(units, ceil_div(all_panels, 2));
  const std::size_t across = round_up(ceil_div(all_panels, panels), wanted_across);
  const std::size_t part_n = ceil_div(all_panels, across) * tile.width();
  const std::size_t down = wanted_across == 1 ? units : ceil_div(units, wanted_across);
  const std::size_t part_m = round_up(ceil_div(gemm.m, down), tile.rows);

  const Defines defines{{"ROWS", tile.rows},
                        {"VECTORS", tile.vectors},
                        {"LANES", tile.lanes},
                        {"DEPTH", depth},
                        {"PANELS", panels}};
  const Grid grid{.groups = {ceil_div(gemm.n, part_n), 1, ceil_div(gemm.m, part_m)}};
  Prepared prepared =
      split_k(gemm, device, operands, device.compile(portable_source("panels", gemm, defines)),
              grid, ceil_div(gemm.k, parts_of_k));
  prepared.configuration.insert(0,
                                fmt::format("packed panels, {}x{} tiles", tile.rows, tile.width()));
  return prepared;
}

}  // namespace ladder::gemm
