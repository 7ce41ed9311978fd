// The host's side of ring.cuh.
#pragma once

#include "kernels/gemm/sm90/tma.hpp"

namespace ladder::gemm {

// A block's tile and a cluster's blocks: `m` counts along the tall operand, and `n` the flat one.
struct Ring {
  std::size_t tile_m = 0;
  std::size_t tile_n = 0;
  std::size_t cluster_m = 0;
  std::size_t cluster_n = 0;

  std::size_t blocks() const { return cluster_m * cluster_n; }
  std::size_t tiles(std::size_t tall_rows, std::size_t flat_rows) const;  // in whole clusters
  // Of wgmma_epilogue.cuh: each warp has two boxes of C.
  std::size_t outbox_bytes() const { return 2 * tile_m * line_bytes; }

  struct Setup {
    Defines defines;
    Grid grid;
    TensorMap tall_map;
    TensorMap flat_map;
  };
  // For `layers` products of these operands. The stages get all shared memory but `other_bytes`.
  Setup set_up(Device& device, const Operand& tall, const Operand& flat, std::size_t layers,
               std::size_t other_bytes) const;
};

}  // namespace ladder::gemm
