#include "kernels/gemm/portable/panels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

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

  // Work-items that share rows share nothing else, but those that share columns each pack them.
  // So rows are divided only where the columns are too few to give every unit a wide block.
  const std::size_t all_panels = ceil_div(gemm.n, tile.width());
  const std::size_t units = info.compute_units;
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
  std::vector<Argument> arguments = gemm_arguments(gemm, operands);
  arguments.insert(arguments.end(),
                   {static_cast<std::uint32_t>(part_m), static_cast<std::uint32_t>(part_n)});
  const Grid grid{.groups = {ceil_div(gemm.n, part_n), ceil_div(gemm.m, part_m), 1}};
  return {device.compile(portable_source("panels", gemm, defines)).bind(grid, std::move(arguments)),
          fmt::format("packed panels, {}x{} tiles", tile.rows, tile.width())};
}

}  // namespace ladder::gemm
