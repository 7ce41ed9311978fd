// The host's side of wgmma.cu and split_pass.cu.
#pragma once

#include "kernels/gemm/sm90/ring.hpp"

namespace ladder::gemm {

// Past this, the rows that split_pass.cu has in hand no longer fit in registers and L2.
constexpr std::size_t longest_cached_row = 8192;

struct WgmmaPlan {
  std::size_t tile_n = 0;
  std::size_t cluster_m = 0;
  std::size_t cluster_n = 0;
  std::size_t k_splits = 0;
  std::size_t depth = 0;  // of each

  Ring ring() const { return {hopper_tile_m, tile_n, cluster_m, cluster_n}; }
  std::size_t tiles(const Descriptor& gemm) const { return ring().tiles(gemm.m, gemm.n); }

  std::string label() const;
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands) const;
};

}  // namespace ladder::gemm
