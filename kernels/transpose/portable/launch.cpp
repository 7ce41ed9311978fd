#include "kernels/transpose/portable/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"

namespace ladder::transpose {

std::vector<Argument> transpose_arguments(const Transpose& problem, const Operands& operands) {
  return {static_cast<std::uint32_t>(problem.rows), static_cast<std::uint32_t>(problem.columns),
          operands.inputs[0], operands.output};
}

Launch launch_of(const std::string& name, const Grid& grid, const Transpose& problem,
                 Device& device, const Operands& operands, Defines defines,
                 const std::vector<Argument>& more) {
  std::vector<Argument> arguments = transpose_arguments(problem, operands);
  arguments.insert(arguments.end(), more.begin(), more.end());
  return device
      .compile({.text = embedded_source("kernels/transpose/portable/" + name + ".cl"),
                .entry = name,
                .precision = problem.precision,
                .defines = std::move(defines)})
      .bind(grid, std::move(arguments));
}

Variant square_tile_variant(VariantInfo info) {
  static constexpr std::size_t tile = 32;
  const auto obstacle = [](const Transpose& problem, const DeviceInfo& device) {
    return group_obstacle(device, tile, tile * (tile + 1) * element_bytes(problem.precision));
  };
  const auto prepare = [name = info.name](const Transpose& problem, Device& device,
                                          const Operands& operands) {
    const std::size_t group_rows =
        std::min<std::size_t>(8, std::bit_floor(device.info().max_group_size / tile));
    const Grid grid{
        .groups = {ceil_div(problem.rows, tile) * ceil_div(problem.columns, tile), 1, 1},
        .group_size = {tile, group_rows, 1}};
    return Prepared{launch_of(name, grid, problem, device, operands, {{"GROUP_ROWS", group_rows}})};
  };
  return make_variant<Transpose>(std::move(info), prepare, obstacle);
}

}  // namespace ladder::transpose
