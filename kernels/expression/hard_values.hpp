// Inputs that reach what random reals from -1 to 1 never do: a tie, a clamp, a far branch.
#pragma once

#include "common/host_array.hpp"
#include "common/precision.hpp"
#include "kernels/expression/language/program.hpp"

namespace ladder::expression {

// They repeat after so many, so that their reference costs little. An odd number brings each to
// every lane.
constexpr std::size_t hard_period = 8191;

HostArray hard_values(const Program& program, std::size_t array, Precision precision,
                      std::size_t count);

}  // namespace ladder::expression
