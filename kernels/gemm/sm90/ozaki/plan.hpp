// Float64 from INT8 products: see scheme.cl.
#pragma once

#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm {

struct OzakiPlan {
  static bool can_run(const Descriptor& gemm, const DeviceInfo& device);

  static std::string label();
  static Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands);
};

}  // namespace ladder::gemm
