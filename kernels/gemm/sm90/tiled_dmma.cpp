#include "kernels/gemm/sm90/tiled_dmma.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ladder::gemm {

std::size_t TiledDmmaPlan::tiles(const Descriptor& gemm) const {
  return ceil_div(gemm.m, tile_m) * ceil_div(gemm.n, tile_n);
}

std::string TiledDmmaPlan::label() const {
  return fmt::format("tiled-dmma {}x{}, warps {}x{}{}", tile_m, tile_n, warps_m, warps_n,
                     split_k_text(k_splits));
}

Prepared TiledDmmaPlan::prepare(const Descriptor& gemm, Device& device, const Operands& operands,
                                const Buffer& is_done) const {
  const auto slab_bytes = [](std::size_t rows, bool k_major) {
    return sizeof(double) * (k_major ? rows * (tile_k + 4) : tile_k * (rows + 4));
  };
  const std::size_t stage_bytes =  // with its two barriers
      slab_bytes(tile_m, !gemm.trans_a) + slab_bytes(tile_n, gemm.trans_b) + 16;
  constexpr std::size_t reserved_bytes = 1024;  // by CUDA, for each block
  const SplitK split(gemm.k, k_splits, tile_k);
  const std::size_t units = device.info().compute_units;
  const std::size_t blocks = std::min(gemm.batch * tiles(gemm) * split.count, resident() * units);
  // Single doubles are copied through L1, which has what shared memory leaves.
  const bool by_pairs = gemm.a().alignment(2) == 2 && gemm.b().alignment(2) == 2;
  const std::size_t shared_bytes = by_pairs ? device.info().local_memory_bytes : 164U << 10;
  const std::size_t room = shared_bytes / ceil_div(blocks, units) - reserved_bytes;
  const std::size_t stages = std::min<std::size_t>(room / stage_bytes, 8);  // more are no faster

  const Grid grid{.groups = {blocks, 1, 1},
                  .group_size = {32 * (warps() + 4), 1, 1},
                  .dynamic_local_bytes = stages * stage_bytes};
  const auto multiply = [&](const Descriptor& product, const Operands& into) {
    const Defines defines{{"TILE_M", tile_m},
                          {"TILE_N", tile_n},
                          {"TILE_K", tile_k},
                          {"WARPS_M", warps_m},
                          {"STAGES", stages},
                          {"WARPS_N", warps_n},
                          {"RESIDENT", resident()},
                          {"SPLIT_K", split.count > 1},
                          {"WIDTH_A", gemm.a().alignment(2)},
                          {"WIDTH_B", gemm.b().alignment(2)},
                          {"WIDTH_C", product.c().alignment(2)},
                          {"READS_C", product.beta != 0}};
    return device.compile(gemm_source("sm90/tiled_dmma.cu", product, defines))
        .bind(grid, gemm_arguments(product, into, {split.depth, is_done}));
  };
  return {with_split_k(gemm, device, operands, split.count, Sums::real, multiply)};
}

}  // namespace ladder::gemm
