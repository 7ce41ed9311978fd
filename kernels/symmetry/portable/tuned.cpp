#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/arithmetic.hpp"
#include "kernels/symmetry/portable/launch.hpp"

namespace ladder::symmetry {
namespace {

// Rows of 256 bytes, once there are enough such tiles to occupy the device.
std::size_t tile_side(const Symmetry& problem, const DeviceInfo& device) {
  const bool many_tiles = problem.bytes() >= device.compute_units * (64U << 10);
  return problem.precision == Precision::f32 && many_tiles ? 64 : 32;
}

Obstacle obstacle(const Symmetry& problem, const DeviceInfo& device) {
  if (!device.is_gpu) return std::nullopt;
  const std::size_t tile = tile_side(problem, device);
  return group_obstacle(device, tile, tile * (tile + 1) * element_bytes(problem.precision));
}

Prepared prepare(const Symmetry& problem, Device& device, const Operands& operands) {
  const std::vector<Argument> arguments{static_cast<std::uint32_t>(problem.n), operands.inputs[0],
                                        operands.output};
  if (!device.info().is_gpu) {
    const std::size_t strip = cache_line_bytes / element_bytes(problem.precision);
    return {launch_of("strips", Grid::linear(ceil_div(problem.n, strip), 1), problem, device,
                      arguments, {{"STRIP", strip}}),
            "strips in registers"};
  }
  const std::size_t tile = tile_side(problem, device.info());
  const std::size_t tiles = ceil_div(problem.n, tile);
  const std::size_t group_size = std::min(8 * tile, std::bit_floor(device.info().max_group_size));
  return {launch_of("tuned", Grid::linear(tiles * (tiles / 2 + 1), group_size), problem, device,
                    arguments, {{"TILE", tile}, {"GROUP_SIZE", group_size}}),
          fmt::format("{0}x{0} tiles", tile)};
}

const bool registered = add_variant(square_variant({.name = "tuned",
                                                    .idea = "mirrored tiles meet in local memory",
                                                    .step = 20,
                                                    .backends = portable_backends},
                                                   prepare, obstacle));

}  // namespace
}  // namespace ladder::symmetry
