// The host's side of shallow.cl, which `tuned` uses when K is short.
#pragma once

#include <optional>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

struct ShallowPlan {
  std::size_t item_m = 0;  // a work-item's part of C: 4 or 8 rows
  std::size_t item_n = 0;
};

// Nothing, if the shape is not for this kernel, or the device cannot hold its work-groups.
std::optional<ShallowPlan> plan_shallow(const Gemm& gemm, const DeviceInfo& device);

// For K from 1 to 32.
Prepared prepare_shallow(const Gemm& gemm, Device& device, const Operands& operands,
                         const ShallowPlan& plan);

}  // namespace ladder::gemm
