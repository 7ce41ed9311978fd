// The fused kernel with less to do and wider accesses: repeats are shared, constant powers become
// products and roots, and a work-item moves a whole vector of each array at once.
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/portable/generator.hpp"
#include "kernels/expression/problem.hpp"

namespace ladder::expression {
namespace {

Prepared prepare(const Expression& problem, Device& device, const Operands& operands) {
  const Program program = optimise(problem.program, problem.precision);
  return prepare_generated(program, problem.precision, problem.count, device, operands,
                           best_plan(program, problem.precision, device.info()));
}

const bool registered = add_variant(
    make_variant<Expression>({.name = "tuned",
                              .idea = "shared repeats, cheap constant powers and vector accesses",
                              .step = 2,
                              .backends = portable_backends},
                             prepare));

}  // namespace
}  // namespace ladder::expression
