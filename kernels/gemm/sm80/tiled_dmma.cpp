#include "kernels/gemm/sm80/tiled_dmma.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ladder::gemm {

std::size_t TiledDmmaPlan::resident() const {
  // By registers: a lane's sums, and two steps' fragments.
  const std::size_t doubles = tile_m * tile_n / 128 + warp_lines() / 4;
  return doubles > 56 || tile_m + tile_n > 128 ? 2 : doubles > 36 ? 3 : 4;
}

std::size_t TiledDmmaPlan::tiles(const Descriptor& gemm) const {
  return ceil_div(gemm.m, tile_m) * ceil_div(gemm.n, tile_n);
}

std::string TiledDmmaPlan::label() const {
  return fmt::format("tiled-dmma {}x{}, warps {}x{}{}", tile_m, tile_n, warps_m, 4 / warps_m,
                     split_k_text(k_splits));
}

Prepared TiledDmmaPlan::prepare(const Descriptor& gemm, Device& device, const Operands& operands,
                                const Buffer& is_done) const {
  const auto slab_bytes = [](std::size_t rows, bool k_major) {
    return sizeof(double) * (k_major ? rows * (tile_k + 4) : tile_k * (rows + 4));
  };
  const std::size_t stage_bytes =
      slab_bytes(tile_m, !gemm.trans_a) + slab_bytes(tile_n, gemm.trans_b);
  constexpr std::size_t reserved_bytes = 1024;  // by CUDA, for each block
  const SplitK split(gemm.k, k_splits, tile_k);
  const std::size_t sharers = std::min(
      resident(), ceil_div(gemm.batch * tiles(gemm) * split.count, device.info().compute_units));
  const std::size_t room = device.info().local_memory_bytes / sharers - reserved_bytes;
  const std::size_t stages = std::clamp<std::size_t>(room / stage_bytes, 2, 8);

  const Grid grid{.groups = {tiles(gemm), split.count},
                  .group_size = {128, 1, 1},
                  .dynamic_local_bytes = stages * stage_bytes};
  const auto multiply = [&](const Descriptor& product, const Operands& into) {
    const Defines defines{{"TILE_M", tile_m},
                          {"TILE_N", tile_n},
                          {"TILE_K", tile_k},
                          {"WARPS_M", warps_m},
                          {"STAGES", stages},
                          {"RESIDENT", std::max<std::size_t>(2, sharers)},
                          {"WIDTH_A", gemm.a().alignment(2)},
                          {"WIDTH_B", gemm.b().alignment(2)},
                          {"WIDTH_C", product.c().alignment(2)},
                          {"READS_C", product.beta != 0}};
    return bind_batch(device.compile(gemm_source("sm80/tiled_dmma.cu", product, defines)), grid,
                      product, into, {split.depth, is_done});
  };
  return {with_split_k(gemm, device, operands, split.count, Sums::real, multiply)};
}

}  // namespace ladder::gemm
