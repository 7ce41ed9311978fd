#include "kernels/gemm/portable/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"

namespace ladder::gemm {

Obstacle static_obstacle(DeviceInfo device, std::size_t group_size, std::size_t local_values,
                         Precision precision) {
  // CUDA allows more only as dynamic memory, which the portable dialect lacks.
  device.local_memory_bytes = std::min<std::size_t>(device.local_memory_bytes, 48U << 10);
  return group_obstacle(device, group_size, local_values * element_bytes(precision));
}

Source portable_source(const std::string& name, const Gemm& gemm, Defines defines) {
  defines.insert({{"TRANS_A", gemm.trans_a}, {"TRANS_B", gemm.trans_b}});
  return {.text = embedded_source("kernels/gemm/portable/" + name + ".cl"),
          .entry = name,
          .precision = gemm.precision,
          .defines = std::move(defines)};
}

std::vector<Argument> gemm_arguments(const Gemm& gemm, const Operands& operands) {
  return {static_cast<std::uint32_t>(gemm.m),
          static_cast<std::uint32_t>(gemm.n),
          static_cast<std::uint32_t>(gemm.k),
          Argument::real(gemm.alpha, gemm.precision),
          Argument::real(gemm.beta, gemm.precision),
          operands.inputs[0],
          operands.inputs[1],
          gemm.bias ? operands.inputs[2] : Buffer{},
          operands.output};
}

Grid element_grid(const Gemm& gemm, const DeviceInfo& device) {
  return line_of(gemm.m * gemm.n, device);
}

Launch finish_sums(const Gemm& gemm, Device& device, const Operands& operands,
                   const Buffer& partial_sums, std::size_t count, bool in_doubles) {
  constexpr std::size_t parts_for_one_item = 8;  // as many as it loads at once
  const DeviceInfo& info = device.info();
  const std::size_t width = in_doubles ? 1 : std::gcd(gemm.n, 4);  // a run holds reals
  const std::size_t runs = gemm.m * gemm.n / width;
  const std::size_t group_size = std::min<std::size_t>(256, std::bit_floor(info.max_group_size));
  std::size_t sharers = 1;
  while (info.is_gpu && sharers * parts_for_one_item < count && 8 * sharers < group_size &&
         runs * sharers < 2 * group_size * info.compute_units) {
    sharers *= 2;
  }

  std::vector<Argument> arguments = gemm_arguments(gemm, operands);
  arguments.insert(arguments.end(), {partial_sums, static_cast<std::uint32_t>(count)});
  Grid grid = Grid::linear(ceil_div(runs * sharers, group_size), group_size);
  grid.overlap_previous = true;
  // It reads neither A nor B, so one build serves all transposes.
  const Defines defines{{"WIDTH", width},
                        {"SHARERS", sharers},
                        {"GROUP_SIZE", group_size},
                        {"SUMS_IN_DOUBLES", in_doubles},
                        {"TRANS_A", 0},
                        {"TRANS_B", 0}};
  return device.compile(portable_source("finish_sums", gemm, defines))
      .bind(grid, std::move(arguments));
}

Prepared split_k(const Gemm& gemm, Device& device, const Operands& operands, const Kernel& kernel,
                 Grid grid, std::size_t part_k, bool in_doubles) {
  const auto bind = [&](const Gemm& product, const Buffer& output) {
    std::vector<Argument> arguments = gemm_arguments(product, {operands.inputs, output});
    arguments.emplace_back(static_cast<std::uint32_t>(part_k));
    return kernel.bind(grid, std::move(arguments));
  };
  if (part_k >= gemm.k) return {bind(gemm, operands.output)};

  const std::size_t parts = grid.groups[1] = ceil_div(gemm.k, part_k);
  const Gemm bare_product({gemm.m, gemm.n, gemm.k}, gemm.precision);
  const Buffer partial_sums = device.allocate(
      parts * gemm.m * gemm.n * element_bytes(in_doubles ? Precision::f64 : gemm.precision));
  return {in_sequence({bind(bare_product, partial_sums),
                       finish_sums(gemm, device, operands, partial_sums, parts, in_doubles)}),
          ", K in " + std::to_string(parts) + " parts"};
}

}  // namespace ladder::gemm
