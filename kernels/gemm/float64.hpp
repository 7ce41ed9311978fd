#pragma once

#include "kernels/gemm/problem.hpp"

namespace ladder::gemm {

// The whole formula, as M by N doubles.
HostArray in_float64(const Gemm& gemm, const Matrices& matrices);

}  // namespace ladder::gemm
