// Hopper's wgmma, as the host sees it.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/variant.hpp"

namespace ladder::gemm {

Obstacle wgmma_obstacle(const DeviceInfo& device);

// The source of `wgmma_async(float (&d)[columns / 2], a, b, add)`, which starts d = a·b, or d +=
// a·b, for a warpgroup's 64 rows. The instruction names each register of d, so its text is
// generated. Only 16-bit operands may lie across K.
std::string wgmma_text(Precision precision, std::size_t columns, bool a_k_major = true,
                       bool b_k_major = true);

// The same in TF32, with `a` as a fragment of four floats in registers.
std::string wgmma_text_from_registers(std::size_t columns);

// The first again, for signed bytes and a `d` of ints.
std::string wgmma_text_for_int8(std::size_t columns);

}  // namespace ladder::gemm
