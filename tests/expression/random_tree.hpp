// Seeded random expressions that know their own text, postfix form and value without the parser.
#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/expression/meanings.hpp"

namespace ladder::test {

struct Tree {
  using Values = std::map<std::string, double>;

  std::string text;  // with only the brackets that Python needs
  std::string postfix;
  Level level = atom;
  std::function<float(const Values&)> value;  // every operation rounded to float32
};

class TreeGrower {
 public:
  explicit TreeGrower(unsigned seed) : random_(seed) {}

  Tree grow(std::size_t operators) {
    if (operators == 0) return variable();
    // Half are + - * /, as in real use. The others would soon leave nothing but 0 and 1.
    const Meaning& meaning = meanings()[below(below(2) == 0 ? 4 : meanings().size())];
    std::vector<std::size_t> shares(meaning.arity);
    for (std::size_t& share : std::span(shares).first(meaning.arity - 1)) {
      share = below(operators);
      operators -= share;
    }
    shares.back() = operators - 1;
    const std::size_t may_be_constant = meaning.arity > 1 ? below(2 * meaning.arity) : 1;
    std::vector<Tree> operands;
    for (const std::size_t share : shares) {
      const bool repeats = !operands.empty() && share == shares[0] && below(4) == 0;
      const bool is_constant = share == 0 && operands.size() == may_be_constant;
      operands.push_back(is_constant                       ? constant()
                         : repeats && may_be_constant != 0 ? operands[0]
                                                           : grow(share));
    }
    return combine(meaning, operands);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  Tree variable() {
    const std::string name(1, "abcd"[below(4)]);
    return {name, name, atom, [name](const Tree::Values& values) { return values.at(name); }};
  }

  Tree constant() {
    const double value = std::array{0.1, 0.5, 1.0, 1.5, 2.0, 3.0, 7.0}.at(below(7));
    const std::string text = fmt::to_string(value);
    return {text, text, atom, [value](const Tree::Values& /*values*/) { return value; }};
  }

  static std::string at_least(int level, const Tree& tree) {
    return tree.level >= level ? tree.text : "(" + tree.text + ")";
  }

  static std::string infix(const Meaning& meaning, const std::vector<Tree>& operands) {
    const Level level = meaning.level;
    if (level == atom) {
      std::string text = meaning.name;
      for (const Tree& operand : operands)
        text += (&operand == operands.data() ? "(" : ",") + operand.text;
      return text + ")";
    }
    if (meaning.arity == 1) return meaning.symbol + " " + at_least(level, operands[0]);
    const int left = level == relation || level == exponent ? level + 1 : level;
    const int right = level == exponent ? unary : level + 1;
    return at_least(left, operands[0]) + " " + meaning.symbol + " " + at_least(right, operands[1]);
  }

  static Tree combine(const Meaning& meaning, const std::vector<Tree>& operands) {
    std::string postfix;
    for (const Tree& operand : operands) postfix += operand.postfix + " ";
    postfix += meaning.arity == 2 && meaning.level != atom ? meaning.symbol : meaning.name;
    return {infix(meaning, operands), postfix, meaning.level,
            [&meaning, operands](const Tree::Values& values) {
              std::array<double, 3> x{};
              for (std::size_t k = 0; k < operands.size(); ++k) x.at(k) = operands[k].value(values);
              return meaning.value(x[0], x[1], x[2]);
            }};
  }

  std::mt19937 random_;
};

}  // namespace ladder::test
