// Rewritings of a program. None reorders arithmetic, and each keeps NaN, Inf and the sign of zero.
#pragma once

#include "common/precision.hpp"
#include "kernels/expression/language/program.hpp"

namespace ladder::expression {

// Rounds the constants to the precision, and works out the operations that have no other operands.
Program fold_constants(const Program& program, Precision precision);

// Computes each distinct value once.
Program share_repeats(const Program& program);

// Makes products, a square root and a division of x ** c, where 2c is a small whole number.
Program cheapen_powers(const Program& program);

// What the tuned rungs run: cheap powers and shared repeats.
Program optimise(const Program& program, Precision precision);

}  // namespace ladder::expression
