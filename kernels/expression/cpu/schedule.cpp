#include "kernels/expression/cpu/schedule.hpp"

#include <map>
#include <optional>
#include <utility>

namespace ladder::expression {
namespace {

using Action = Link::Action;

// What an operator does to an accumulator that holds its left operand, and its right.
const std::map<Op, std::pair<Action, Action>> chain_actions{
    {Op::add, {Action::add, Action::add}},
    {Op::sub, {Action::sub, Action::sub_from}},
    {Op::mul, {Action::mul, Action::mul}},
    {Op::div, {Action::div, Action::div_into}},
};

class Scheduler {
 public:
  Scheduler(const Program& program, Tactics tactics)
      : program_(program),
        tactics_(tactics),
        uses_(program.use_counts()),
        temporaries_(program),
        schedule_{.arrays = program.arrays.size()} {
    for (std::size_t node = 0; node < program.nodes.size(); ++node) {
      if (!program.nodes[node].is_constant()) continue;
      constant_places_[node] = schedule_.first_temporary();
      schedule_.constants.push_back(program.nodes[node].value);
    }
  }

  Schedule run() && {
    const std::size_t last = program_.nodes.size() - 1;
    for (std::size_t position = 0; position <= last; ++position) {
      const Node& node = program_.nodes[position];
      if (!node.is_operation()) continue;
      if (tactics_.chains && chain_actions.contains(node.op)) {
        extend_chain(position);
      } else if (position == last && !tactics_.streaming) {
        add_pass(position, true);
        return finish();
      } else {
        add_pass(position, false);
      }
    }
    if (held_ != last) link(Action::load, read(last));
    link(tactics_.streaming ? Action::stream : Action::store, schedule_.output());
    return finish();
  }

 private:
  void add_pass(std::size_t position, bool to_output) {
    spill();
    const Node& node = program_.nodes[position];
    Pass pass{.op = node.op};
    for (std::size_t k = 0; k < node.arity(); ++k) pass.operands.at(k) = read(node.arguments.at(k));
    pass.result = to_output ? schedule_.output() : write(position);
    schedule_.passes.push_back(pass);
  }

  void extend_chain(std::size_t position) {
    const Node& node = program_.nodes[position];
    const auto [left, right, unused] = node.arguments;
    const auto [on_left, on_right] = chain_actions.at(node.op);
    const bool holds_right = held_ == right;
    const std::size_t first = holds_right ? right : left;
    const bool holds_first = held_ == first;
    if (!holds_first || uses_[first] > 1) {
      spill();
      const std::size_t place = read(first);
      if (!holds_first) link(Action::load, place);
    }
    link(holds_right ? on_right : on_left, read(holds_right ? left : right));
    held_ = position;
  }

  void spill() {
    if (held_) link(Action::store, write(*held_));
    held_.reset();
  }

  void link(Action action, std::size_t place) {
    std::vector<Pass>& passes = schedule_.passes;
    if (passes.empty() || passes.back().links.empty()) passes.emplace_back();
    passes.back().links.push_back({action, static_cast<std::uint32_t>(place)});
  }

  std::size_t read(std::size_t position) {
    const Node& node = program_.nodes[position];
    if (node.is_array()) return node.array;
    if (node.is_constant()) return constant_places_.at(position);
    return schedule_.first_temporary() + temporaries_.read(position);
  }

  std::size_t write(std::size_t position) {
    return schedule_.first_temporary() + temporaries_.write(position);
  }

  Schedule finish() {
    schedule_.temporaries = temporaries_.count();
    return std::move(schedule_);
  }

  const Program& program_;
  Tactics tactics_;
  std::vector<std::size_t> uses_;
  Temporaries temporaries_;
  Schedule schedule_;
  std::map<std::size_t, std::size_t> constant_places_;
  std::optional<std::size_t> held_;  // the node whose value is in the accumulator and nowhere else
};

}  // namespace

Schedule make_schedule(const Program& program, Tactics tactics) {
  return Scheduler(program, tactics).run();
}

}  // namespace ladder::expression
