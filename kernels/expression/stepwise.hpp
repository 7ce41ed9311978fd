// The baseline on every back end: a postfix evaluator, as an array library is. Each operator is one
// kernel over whole arrays, and intermediate arrays come from a pool.
#pragma once

#include <functional>
#include <vector>

#include "kernels/expression/language/program.hpp"
#include "kernels/variant.hpp"

namespace ladder::expression {

// Makes the launch of a program of one operation.
using StepMaker = std::function<Prepared(const Program& step, Precision, std::size_t count, Device&,
                                         const Operands&)>;

Variant stepwise_variant(std::vector<Backend> backends, StepMaker make_step);

}  // namespace ladder::expression
