// A rough model of how long a plan takes.
#pragma once

#include "kernels/gemm/cpu/plan.hpp"

namespace ladder::gemm::cpu {

// `part` is the slowest thread's share of the product, and `pool` the threads that have to start.
double count_cycles(const Plan& plan, const Layout& part, const Geometry& geometry,
                    std::size_t pool);

}  // namespace ladder::gemm::cpu
