// Runs a program block by block on all threads, so that its temporaries never leave the cache.
#pragma once

#include <cstddef>

#include "kernels/expression/cpu/schedule.hpp"
#include "kernels/variant.hpp"

namespace ladder::expression {

Prepared prepare_blocks(const Program& program, Precision precision, std::size_t count,
                        Device& device, const Operands& operands, Tactics tactics);

}  // namespace ladder::expression
