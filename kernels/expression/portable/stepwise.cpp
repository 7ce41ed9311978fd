// The baseline's kernel for an operator is as well written as the top rung's.
#include "kernels/expression/stepwise.hpp"

#include "kernels/expression/portable/generator.hpp"

namespace ladder::expression {
namespace {

Prepared make_step(const Program& step, Precision precision, std::size_t count, Device& device,
                   const Operands& operands) {
  return prepare_generated(step, precision, count, device, operands,
                           best_plan(step, precision, device.info()));
}

const bool registered = add_variant(stepwise_variant(portable_backends, make_step));

}  // namespace
}  // namespace ladder::expression
