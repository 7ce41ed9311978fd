// The host's side of thin.cl, which `tuned` uses when C has only a few rows or columns.
#pragma once

#include <optional>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

struct ThinPlan {
  std::size_t depth_items = 1;  // work-items of a group that share K: a power of two
  std::size_t parts = 1;        // groups that share K, at most
  bool in_doubles = false;      // all sums, so that a float32 result is rounded only once
};

// Nothing, if the shape is not for this kernel, or the device cannot hold its work-groups.
std::optional<ThinPlan> plan_thin(const Gemm& gemm, const DeviceInfo& device);

Prepared prepare_thin(const Gemm& gemm, Device& device, const Operands& operands,
                      const ThinPlan& plan);

}  // namespace ladder::gemm
