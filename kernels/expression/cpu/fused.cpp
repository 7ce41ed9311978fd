// The whole program runs over one small block before the next, so each array crosses the memory bus
// once and intermediate values stay in the first-level cache.
#include "kernels/expression/cpu/blocks.hpp"
#include "kernels/expression/problem.hpp"

namespace ladder::expression {
namespace {

Prepared prepare(const Expression& problem, Device& device, const Operands& operands) {
  return prepare_blocks(problem.program, problem.precision, problem.count, device, operands, {});
}

const bool registered = add_variant(without_elementwise(
    make_variant<Expression>({.name = "fused",
                              .idea = "the whole program over cache-sized blocks",
                              .step = 1,
                              .backends = {Backend::cpu}},
                             prepare)));

}  // namespace
}  // namespace ladder::expression
