#include "kernels/expression/portable/ceiling.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include "kernels/expression/portable/generator.hpp"
#include "kernels/inputs.hpp"

namespace ladder::expression {
namespace {

bool is(const Node& node, Op op) { return node.is_operation() && node.op == op; }
bool is_sign_change(const Node& node) { return is(node, Op::neg) || is(node, Op::abs); }
bool is_test(const Node& node) {
  return is(node, Op::deny) ||
         (node.is_operation() && describe(node.op).binding == Binding::comparison);
}

// For each node, how many of its readers do its work in an instruction of their own: a sum takes
// in one product, and a choice its test.
std::vector<std::size_t> absorbing_readers(const Program& program) {
  std::vector<std::size_t> readers(program.nodes.size());
  const std::vector<std::size_t> uses = program.use_counts();
  for (const Node& node : program.nodes) {
    if (!node.is_operation()) continue;
    const std::size_t first = node.arguments[0];
    if (describe(node.op).spread == Spread::truth && is_test(program.nodes[first])) {
      ++readers[first];
    }
    if (describe(node.op).binding != Binding::sum) continue;
    for (std::size_t operand : node.operands()) {
      while (is(program.nodes[operand], Op::neg) && uses[operand] == 1) {
        operand = program.nodes[operand].arguments[0];
      }
      if (!is(program.nodes[operand], Op::mul)) continue;
      ++readers[operand];
      break;
    }
  }
  return readers;
}

Program single_operation(const OperationKind& kind) {
  constexpr double ordinary_number = 1.3;
  Program program;
  for (std::size_t k = 0; k < max_arity; ++k) {
    program.append(kind.known.at(k) ? Node::of_constant(ordinary_number) : Node::of_array(k));
  }
  program.append(Node::of(kind.op, 0, 1, 2));
  return program;
}

// For one use of the formula in probe.cl, the multiply-adds round it included.
double probe_seconds(const Program& formula, bool quick_division, Precision precision,
                     Device& device) {
  constexpr std::size_t chains = 4;
  constexpr std::uint32_t steps = 64;
  constexpr std::size_t groups_for_each_unit = 48;  // whole waves, however many are resident
  Source source = generate(formula, precision, {{"probe", 1}, quick_division});
  source.defines = {{"CHAINS", chains}};
  const Kernel& kernel = device.compile(source);
  const std::size_t group_size = std::min<std::size_t>(128, kernel.max_group_size());
  const std::size_t groups = groups_for_each_unit * device.info().compute_units;

  const HostArray values =
      random_array(precision, 2 * group_size + 3 * chains, Distribution::positive, 1);
  const Buffer operands = device.allocate(values.as().size());
  device.upload(operands, values.as());
  const Launch launch =
      kernel.bind(Grid::linear(groups, group_size),
                  {steps, Argument::real(0.5, precision), operands,
                   device.allocate(groups * group_size * element_bytes(precision))});
  launch();
  double least = INFINITY;
  for (int sample = 0; sample < 5; ++sample) {
    least = std::min(least, device.time(launch, Cache::hot));
  }
  return least / static_cast<double>(groups * group_size * chains * steps);
}

}  // namespace

std::map<OperationKind, std::size_t> needed_operations(const Program& program) {
  const std::vector<std::size_t> uses = program.use_counts();
  const std::vector<std::size_t> absorbing = absorbing_readers(program);
  std::set<std::size_t> divisors;
  std::map<OperationKind, std::size_t> counts;
  for (std::size_t position = 0; position < program.nodes.size(); ++position) {
    const Node& node = program.nodes[position];
    const bool is_absorbed = uses[position] > 0 && absorbing[position] == uses[position];
    if (!node.is_operation() || is_sign_change(node) || is_absorbed) continue;
    OperationKind kind{node.op};
    for (std::size_t k = 0; describe(node.op).cost > 1 && k < node.arity(); ++k) {
      kind.known.at(k) = program.nodes[node.arguments.at(k)].is_constant();
    }
    // Divisions by one value can share its reciprocal.
    if (describe(node.op).spread == Spread::quotient &&
        !divisors.insert(node.arguments[1]).second) {
      kind.known = {false, true};
    }
    ++counts[kind];
  }
  return counts;
}

double operation_seconds(const OperationKind& kind, Precision precision, Device& device) {
  const Program operation = single_operation(kind);
  double seconds = probe_seconds(operation, false, precision, device);
  if (can_divide_quickly(operation, precision, device.info())) {
    seconds = std::min(seconds, probe_seconds(operation, true, precision, device));
  }
  const Program nothing{.nodes = {Node::of_array(0)}};
  return std::max(0.0, seconds - probe_seconds(nothing, false, precision, device));
}

}  // namespace ladder::expression
