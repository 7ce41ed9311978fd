// The host's side of tensor_operands.cl.
#pragma once

#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm {

// Every line starts and ends on a multiple of this many elements, which are 16 bytes at most.
inline std::size_t alignment_of(const Layout& layout, Precision precision) {
  return layout.alignment(16 / element_bytes(precision));
}

inline bool is_aligned(const Layout& layout, Precision precision) {
  return alignment_of(layout, precision) * element_bytes(precision) == 16;
}

Source tensor_source(const std::string& file, const Descriptor& gemm, Defines defines);

// `prepare` gets the counts of dmma.cl, and the row the counters `fallback` and `second_tier`.
Prepared counting_fallback(const Descriptor& gemm, Device& device,
                           const std::function<Launch(const Buffer& counts)>& prepare);

// These kernels take sizes as ints.
inline int as_int(std::size_t value) { return static_cast<int>(value); }

}  // namespace ladder::gemm
