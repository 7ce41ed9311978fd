// The host's side of pipelined.cl, which serves two rungs: `pipelined` and `tuned`.
#pragma once

#include <numeric>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

// The longest run that is aligned in every row of a matrix.
inline std::size_t run_width(std::size_t stride) { return std::gcd(stride, 4); }

struct Tiling {
  std::size_t m = 0;  // a work-group's tile of C
  std::size_t n = 0;
  std::size_t k = 0;       // a slab's depth: a multiple of 8
  std::size_t item_m = 0;  // a work-item's part of the tile: multiples of 4
  std::size_t item_n = 0;
  std::size_t lanes_m = 0;   // rows of work-items in a warp: 2, 4, 8 or 16
  std::size_t resident = 0;  // groups that share a compute unit

  std::size_t group_size() const { return m / item_m * (n / item_n); }
  std::size_t resident_in(Precision precision) const;
  Obstacle obstacle(Precision precision, const DeviceInfo& device) const;
};

// K is divided among at most `parts` groups for each tile.
Prepared prepare_pipelined(const Gemm& gemm, Device& device, const Operands& operands,
                           const Tiling& tiling, std::size_t parts);

}  // namespace ladder::gemm
