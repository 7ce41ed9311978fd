#include "kernels/gemm/sm90/ring.hpp"

#include <algorithm>

#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::gemm {

std::size_t Ring::tiles(std::size_t tall_rows, std::size_t flat_rows) const {
  return round_up(ceil_div(tall_rows, tile_m), cluster_m) *
         round_up(ceil_div(flat_rows, tile_n), cluster_n);
}

Ring::Setup Ring::set_up(Device& device, const Operand& tall, const Operand& flat,
                         std::size_t layers, std::size_t other_bytes) const {
  const std::size_t stage_bytes = (tile_m + tile_n) * line_bytes + 16;  // with its two barriers
  const std::size_t stages = (device.info().local_memory_bytes - other_bytes) / stage_bytes;
  const std::size_t resident = device.info().compute_units / blocks() * blocks();
  const auto map = [&](const Operand& of, std::size_t share) {
    return device.encode(
        of.swizzled_boxes(of.k_major ? share : line_bytes / element_bytes(of.precision)));
  };
  return {.defines = {{"TILE_M", tile_m},
                      {"TILE_N", tile_n},
                      {"CLUSTER_M", cluster_m},
                      {"CLUSTER_N", cluster_n},
                      {"STAGES", stages},
                      {"TALL_K_MAJOR", tall.k_major},
                      {"FLAT_K_MAJOR", flat.k_major}},
          .grid = {.groups = {std::min(layers * tiles(tall.rows(), flat.rows()), resident), 1, 1},
                   .group_size = {2 * tile_m + 128, 1, 1},
                   .dynamic_local_bytes = stages * stage_bytes + other_bytes,
                   .cluster_size = static_cast<unsigned>(blocks())},
          .tall_map = map(tall, tile_m / cluster_n),
          .flat_map = map(flat, tile_n / cluster_m)};
}

Launch RingKernel::bind(const Descriptor& gemm, Device& device, const Operands& operands,
                        std::vector<Argument> own) const {
  const std::size_t outbox_bytes = 2 * ring.tile_m * line_bytes;  // each warp has two boxes of C
  auto [all, grid, tall_map, flat_map] =
      ring.set_up(device, tall, flat, k_splits * gemm.batch, outbox_bytes);
  grid.overlap_previous = follows_a_pass;

  const Operand c = operand_c(gemm, operands);
  const bool c_by_box = c.aligned() && k_splits == 1 && !swapped;
  all.insert(defines.begin(), defines.end());
  all.insert({{"SWAPPED", swapped}, {"SPLIT_K", k_splits > 1}, {"C_BY_BOX", c_by_box}});
  Source source = tensor_source(file, gemm, all);
  source.text.insert(0, wgmma_text(multiplied, ring.tile_n, tall.k_major, flat.k_major) +
                            wgmma_text_from_registers(ring.tile_n));
  own.insert(own.end(), {as_int(depth), tall_map, flat_map,
                         c_by_box ? device.encode(c.swizzled_boxes(16)) : TensorMap{}});
  return device.compile(source).bind(grid, gemm_arguments(gemm, operands, own));
}

}  // namespace ladder::gemm
