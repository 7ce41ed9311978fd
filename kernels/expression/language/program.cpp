#include "kernels/expression/language/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ladder::expression {
namespace {

std::string word_for(const Node& node, const Program& program) {
  if (node.is_array()) return program.arrays[node.array];
  if (node.is_constant()) return fmt::format("{}", node.value);
  const Operator& entry = describe(node.op);
  const bool infix = entry.arity == 2 && entry.binding < Binding::call;
  return std::string(infix ? entry.symbols.substr(0, entry.symbols.find(' ')) : entry.name);
}

}  // namespace

bool Program::uses(Op op) const {
  return std::ranges::any_of(
      nodes, [op](const Node& node) { return node.is_operation() && node.op == op; });
}

std::size_t Program::operation_count() const {
  return std::ranges::count_if(nodes, &Node::is_operation);
}

std::size_t Program::cost() const {
  std::size_t total = 0;
  for (const Node& node : nodes) total += node.is_operation() ? describe(node.op).cost : 0;
  return total;
}

std::vector<std::size_t> Program::use_counts() const {
  std::vector<std::size_t> counts(nodes.size());
  for (const Node& node : nodes) {
    for (const std::size_t operand : node.operands()) ++counts[operand];
  }
  return counts;
}

std::string postfix(const Program& program) {
  std::vector<std::string> words;
  words.reserve(program.nodes.size());
  for (const Node& node : program.nodes) words.push_back(word_for(node, program));
  return fmt::format("{}", fmt::join(words, " "));
}

std::size_t Temporaries::read(std::size_t node) {
  if (program_.nodes[node].is_operation() && --reads_left_[node] == 0) {
    free_.push_back(places_[node]);
  }
  return places_[node];
}

std::size_t Temporaries::write(std::size_t node) {
  if (free_.empty()) free_.push_back(count_++);
  places_[node] = free_.back();
  free_.pop_back();
  return places_[node];
}

}  // namespace ladder::expression
