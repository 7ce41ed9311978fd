// Operands that show a kernel's precision at any K. Every value has a full significand, but a row
// of A has at most eight that are not zero, so a sum rounds only a few times in whatever order it
// is taken. Its terms have one sign, so that none hides in a cancellation. Every fifth row of A and
// column of B is tiny, since precision must not depend on scale.
#pragma once

#include "kernels/gemm/check/matrices.hpp"

namespace ladder::gemm {

struct FewTerms {
  explicit FewTerms(const Descriptor& gemm);

  Matrices matrices;
  HostArray product;  // as in_float64() would give it
};

}  // namespace ladder::gemm
