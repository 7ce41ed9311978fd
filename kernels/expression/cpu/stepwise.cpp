// The baseline's kernel for an operator is a SIMD loop on all threads.
#include "kernels/expression/stepwise.hpp"

#include "kernels/expression/cpu/blocks.hpp"

namespace ladder::expression {
namespace {

Prepared make_step(const Program& step, Precision precision, std::size_t count, Device& device,
                   const Operands& operands) {
  return prepare_blocks(step, precision, count, device, operands, {});
}

const bool registered = add_variant(stepwise_variant({Backend::cpu}, make_step));

}  // namespace
}  // namespace ladder::expression
