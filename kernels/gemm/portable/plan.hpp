#pragma once

#include <optional>

#include "kernels/gemm/portable/pipelined.hpp"

namespace ladder::gemm {

struct Plan {
  Tiling tiling;
  std::size_t parts = 1;  // of K
};

// Nothing, if no tiling fits the device.
std::optional<Plan> choose_plan(const Gemm& gemm, const DeviceInfo& device);

}  // namespace ladder::gemm
