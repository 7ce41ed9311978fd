// The host's side of mma.cl.
#pragma once

#include "kernels/gemm/gpu/tensor_launch.hpp"

namespace ladder::gemm {

Obstacle mma_obstacle(const DeviceInfo& device);

struct MmaPlan {
  std::size_t warp_m = 0;  // a warp's tile of C
  std::size_t warp_n = 0;
  std::size_t warps_m = 0;  // a work-group's warps
  std::size_t warps_n = 0;
  std::size_t warps_k = 0;
  std::size_t k_splits = 0;  // work-groups that share a tile
  std::size_t depth = 0;     // a warp's stretch of K
  bool dmma = false;         // in FP64, with no split into TF32

  bool is_one_product(const Descriptor& gemm) const {
    return !dmma && gemm.precision != Precision::f32;
  }
  std::size_t warps() const { return warps_m * warps_n * warps_k; }
  std::size_t step() const { return warp_m + warp_n <= 40 ? 32 : 16; }  // as registers allow
  std::size_t resident() const;                     // work-groups on a multiprocessor
  std::size_t tiles(const Descriptor& gemm) const;  // of one matrix

  std::string label() const;
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands) const;
};

}  // namespace ladder::gemm
