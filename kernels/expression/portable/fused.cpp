// The whole expression is one generated kernel, so each array crosses the memory bus once.
#include "kernels/expression/portable/generator.hpp"
#include "kernels/expression/problem.hpp"

namespace ladder::expression {
namespace {

Prepared prepare(const Expression& problem, Device& device, const Operands& operands) {
  return prepare_generated(problem.program, problem.precision, problem.count, device, operands,
                           plain_plan(device.info()));
}

const bool registered = add_variant(without_elementwise(
    make_variant<Expression>({.name = "fused",
                              .idea = "one generated kernel, with intermediate values in registers",
                              .step = 1,
                              .backends = portable_backends},
                             prepare)));

}  // namespace
}  // namespace ladder::expression
