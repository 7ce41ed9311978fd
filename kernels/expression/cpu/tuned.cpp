// The fused program with less to do and fewer stores: repeats are shared, constant powers become
// products and roots, runs of + - * / stay in registers, and a large output skips the cache.
#include "kernels/expression/cpu/blocks.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/problem.hpp"

namespace ladder::expression {
namespace {

Prepared prepare(const Expression& problem, Device& device, const Operands& operands) {
  const std::size_t bytes = (operands.inputs.size() + 1) * operands.output.bytes;
  const bool streaming = bytes > device.info().cache_bytes;
  const Program program = optimise(problem.program, problem.precision);
  return prepare_blocks(
      program, problem.precision, problem.count, device, operands,
      {.chains = streaming || program.operation_count() > 1, .streaming = streaming});
}

const bool registered = add_variant(make_variant<Expression>(
    {.name = "tuned",
     .idea = "shared repeats, cheap constant powers and chains of arithmetic in registers",
     .step = 2,
     .backends = {Backend::cpu}},
    prepare));

}  // namespace
}  // namespace ladder::expression
