#include "kernels/expression/stepwise.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/expression/problem.hpp"

namespace ladder::expression {
namespace {

Prepared prepare(const Expression& problem, Device& device, const Operands& operands,
                 const StepMaker& make_step) {
  const Program& program = problem.program;
  if (program.operation_count() == 0) {
    return make_step(program, problem.precision, problem.count, device, operands);
  }

  Temporaries temporaries(program);
  std::vector<Buffer> pool;
  std::vector<Launch> launches;
  for (std::size_t position = 0; position < program.nodes.size(); ++position) {
    Node operation = program.nodes[position];
    if (!operation.is_operation()) continue;

    Program step;
    Operands buffers{.output = operands.output};
    for (std::size_t& operand : operation.operands()) {
      Node source = program.nodes[operand];
      if (!source.is_constant()) {
        buffers.inputs.push_back(source.is_array() ? operands.inputs[source.array]
                                                   : pool[temporaries.read(operand)]);
        source = Node::of_array(step.arrays.size());
        step.arrays.emplace_back();
      }
      operand = step.append(source);
    }
    step.append(operation);

    if (position + 1 < program.nodes.size()) {
      const std::size_t place = temporaries.write(position);
      if (place == pool.size()) pool.push_back(device.allocate(operands.output.bytes));
      buffers.output = pool[place];
    }
    launches.push_back(make_step(step, problem.precision, problem.count, device, buffers).launch);
  }
  return {in_sequence(launches),
          fmt::format("kernels={} temporaries={}", launches.size(), pool.size())};
}

}  // namespace

Variant stepwise_variant(std::vector<Backend> backends, StepMaker make_step) {
  return make_variant<Expression>(
      {.name = "stepwise",
       .idea = "one kernel for each operator, with temporaries from a pool",
       .step = baseline_step,
       .backends = std::move(backends)},
      [make_step = std::move(make_step)](const Expression& problem, Device& device,
                                         const Operands& operands) {
        return prepare(problem, device, operands, make_step);
      });
}

}  // namespace ladder::expression
