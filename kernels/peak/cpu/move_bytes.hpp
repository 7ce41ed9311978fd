#pragma once

#include "kernels/variant.hpp"

namespace ladder::peak {

// The CPU's side of move_bytes(). It runs, to find the fastest way on this machine at this size.
Launch move_with_threads(const Operands& operands, std::size_t threads);

}  // namespace ladder::peak
