#pragma once

#include <string>

#include "common/precision.hpp"
#include "kernels/expression/problem.hpp"

namespace ladder::expression {

// The postfix form, the count of operations at each stage, and the tuned rung's kernel.
std::string explain(const Formula& formula, Precision precision);

}  // namespace ladder::expression
