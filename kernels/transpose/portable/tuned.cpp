#include <fmt/format.h>

#include <cstdint>

#include "common/arithmetic.hpp"
#include "kernels/transpose/portable/launch.hpp"
#include "kernels/transpose/portable/plan.hpp"

namespace ladder::transpose {
namespace {

Obstacle obstacle(const Transpose& problem, const DeviceInfo& device) {
  if (!device.is_gpu) return std::nullopt;
  const Plan plan = choose_plan(problem, device);
  return group_obstacle(device, plan.group_size,
                        plan.local_elements() * element_bytes(problem.precision));
}

Prepared prepare_tiles(const Transpose& problem, Device& device, const Operands& operands) {
  const Plan plan = choose_plan(problem, device.info());
  const std::size_t down = ceil_div(problem.rows + plan.sector - 1, plan.tile_rows);
  const std::size_t across = ceil_div(problem.columns, plan.tile_columns);
  // Writing in order is worth more than reading in order, as long as a tile's neighbour comes soon
  // enough to find their shared sectors in the cache.
  const bool downwards = down <= 2 * across;
  return {
      launch_of("tuned", Grid::linear(down * across, plan.group_size), problem, device, operands,
                {{"TILE_ROWS", plan.tile_rows},
                 {"TILE_COLUMNS", plan.tile_columns},
                 {"GROUP_SIZE", plan.group_size},
                 {"RESIDENT", plan.resident},
                 {"SECTOR", plan.sector},
                 {"WIDTH", plan.width}},
                {static_cast<std::uint32_t>(downwards),
                 static_cast<std::uint32_t>(downwards ? down : across)}),
      fmt::format("{}x{} tiles{}{}", plan.tile_rows, plan.tile_columns,
                  plan.sector > 1 ? ", shifted" : "", plan.width > 1 ? ", vectors" : "")};
}

Prepared prepare_strips(const Transpose& problem, Device& device, const Operands& operands) {
  constexpr std::size_t block = 256;
  const Grid grid =
      Grid::linear(ceil_div(problem.rows, block) * ceil_div(problem.columns, block), 1);
  return {launch_of("strips", grid, problem, device, operands, {{"BLOCK", block}}),
          "strips in registers"};
}

Prepared prepare(const Transpose& problem, Device& device, const Operands& operands) {
  return (device.info().is_gpu ? prepare_tiles : prepare_strips)(problem, device, operands);
}

const bool registered = add_variant(
    make_variant<Transpose>({.name = "tuned",
                             .idea = "tiles that follow the shape, writes that fill sectors",
                             .step = 50,
                             .backends = portable_backends},
                            prepare, obstacle));

}  // namespace
}  // namespace ladder::transpose
