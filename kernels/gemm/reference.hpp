// The right answer in float64, and how far each element may be from it.
#pragma once

#include "kernels/gemm/problem.hpp"

namespace ladder::gemm {

struct Reference {
  Precision precision;
  std::size_t columns;
  HostArray values;      // doubles
  HostArray tolerances;  // doubles; empty if the result must be exact

  // Throws WrongResult at the first element out of tolerance. Returns the `error` counter.
  Counters check(const HostArray& c) const;
};

// Allows (K + 2) u (|alpha| |A| |B| + |beta C| + |bias|), and K + 2 underflows. The reduced
// precisions get twice float32's u, and the rounding of TF32's factors or of a 16-bit result.
Reference bounded_reference(const Gemm& gemm, const Matrices& matrices);

// For whole numbers up to `largest` in size. Exact if alpha and beta are whole too; otherwise it
// allows less than the smallest term of the product.
Reference integer_reference(const Gemm& gemm, const Matrices& matrices, int largest);

}  // namespace ladder::gemm
