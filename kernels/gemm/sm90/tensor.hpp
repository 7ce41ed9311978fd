// The host's side of tensor.cu and realign.cu.
#pragma once

#include "kernels/gemm/sm90/ring.hpp"

namespace ladder::gemm {

struct TensorPlan {
  Ring ring;
  bool swapped = false;  // B is the tall operand
  std::size_t k_splits = 0;
  std::size_t depth = 0;  // of each

  std::size_t tiles(const Descriptor& gemm) const;  // of one matrix, in whole clusters
  // Whether B, or else A, cannot be read where it is.
  bool copies(const Descriptor& gemm, bool b) const;

  std::string label() const;
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands) const;
};

}  // namespace ladder::gemm
