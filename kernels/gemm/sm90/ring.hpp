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

// A kernel on the ring that sums in floats, and ends in wgmma_epilogue.cuh.
struct RingKernel {
  std::string file;
  Ring ring;
  Operand tall;
  Operand flat;
  Precision multiplied;  // which need not be the operands'
  std::size_t k_splits = 0;
  std::size_t depth = 0;
  bool swapped = false;  // B is the tall one
  bool follows_a_pass = false;
  Defines defines;

  // The kernel's parameters are GEMM's, then `own`, the depth, and the maps of both operands and C.
  Launch bind(const Descriptor& gemm, Device& device, const Operands& operands,
              std::vector<Argument> own = {}) const;
};

}  // namespace ladder::gemm
