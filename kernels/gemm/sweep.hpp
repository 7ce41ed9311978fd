// Random GEMM problems, of the kinds that docs/sweeps.md lists.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/gemm/problem.hpp"

namespace ladder::gemm {

std::vector<Parameters> random_parameters(std::uint32_t seed);

}  // namespace ladder::gemm
