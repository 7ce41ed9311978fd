// The host's side of tiled_dmma.cu.
#pragma once

#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm {

struct TiledDmmaPlan {
  std::size_t tile_m = 0;  // a multiple of 16 for each warp
  std::size_t tile_n = 0;  // and of 8
  std::size_t warps_m = 2;
  std::size_t warps_n = 2;   // four or eight in all
  std::size_t k_splits = 1;  // at most

  static constexpr std::size_t tile_k = 16;

  // The rows of A and columns of B that a warp reads.
  std::size_t warp_lines() const { return tile_m / warps_m + tile_n / warps_n; }
  std::size_t warps() const { return warps_m * warps_n; }
  std::size_t resident() const { return 8 / warps(); }  // blocks on a multiprocessor
  std::size_t tiles(const Descriptor& gemm) const;      // of one matrix

  std::string label() const;
  // The kernel does nothing if `is_done` is given, and then holds an int other than 0.
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands,
                   const Buffer& is_done = {}) const;
};

}  // namespace ladder::gemm
