// The host's side of fused.cu.
#pragma once

#include "kernels/gemm/sm90/tma.hpp"

namespace ladder::gemm {

struct FusedPlan {
  bool tall_is_b = false;
  std::size_t tile_n = 0;
  std::size_t cluster = 0;
  std::size_t k_splits = 0;  // clusters that share a tile
  std::size_t depth = 0;     // a block's stretch of K
  bool resident = false;     // only with K whole, and a multiprocessor for each tile of a matrix

  std::size_t tiles(const Descriptor& gemm) const;  // of one matrix
  std::size_t matrices_at_once(const Descriptor& gemm,
                               const DeviceInfo& device) const;  // if resident

  std::string label() const;
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands) const;
};

}  // namespace ladder::gemm
