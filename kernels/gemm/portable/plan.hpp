// A model of how long pipelined.cl takes, to choose its tiling and its split of K.
#pragma once

#include <optional>
#include <span>

#include "kernels/gemm/portable/pipelined.hpp"

namespace ladder::gemm {

struct RatedTiling {
  Tiling tiling;
  double cycles_per_fma = 1;  // for a warp on a busy compute unit, its share of the loop included
};

std::span<const RatedTiling> rated_tilings();

struct Plan {
  Tiling tiling;
  std::size_t parts = 1;  // of K
};

// Nothing, if no tiling fits the device.
std::optional<Plan> choose_plan(const Gemm& gemm, const DeviceInfo& device);

}  // namespace ladder::gemm
