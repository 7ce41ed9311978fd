#include "kernels/gemm/sm90/ring.hpp"

#include <algorithm>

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

}  // namespace ladder::gemm
