// What each operator means, written from Python's and C's manuals and not from the product's table.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace ladder::test {

// Python's precedence, loosest first.
enum Level { disjunction, conjunction, negation, relation, term, factor, unary, exponent, atom };

struct Meaning {
  std::string name;
  std::string symbol;  // empty for a function
  Level level;
  std::size_t arity;
  bool is_exact;  // IEEE allows one result only
  double (*value)(double, double, double);
};

inline double python_modulo(double x, double y) {
  double rest = std::fmod(x, y);
  if (rest == 0) return y < 0 ? -0.0 : 0.0;
  if (std::signbit(rest) != std::signbit(y)) rest += y;
  return rest;
}

inline const std::vector<Meaning>& meanings() {
  using D = double;
  static const std::vector<Meaning> all{
      {"add", "+", term, 2, true, [](D x, D y, D) { return x + y; }},
      {"sub", "-", term, 2, true, [](D x, D y, D) { return x - y; }},
      {"mul", "*", factor, 2, true, [](D x, D y, D) { return x * y; }},
      {"div", "/", factor, 2, true, [](D x, D y, D) { return x / y; }},
      {"mod", "%", factor, 2, true, [](D x, D y, D) { return python_modulo(x, y); }},
      {"pow", "**", exponent, 2, false, [](D x, D y, D) { return std::pow(x, y); }},
      {"neg", "-", unary, 1, true, [](D x, D, D) { return -x; }},
      {"lt", "<", relation, 2, true, [](D x, D y, D) -> D { return x < y; }},
      {"le", "<=", relation, 2, true, [](D x, D y, D) -> D { return x <= y; }},
      {"gt", ">", relation, 2, true, [](D x, D y, D) -> D { return x > y; }},
      {"ge", ">=", relation, 2, true, [](D x, D y, D) -> D { return x >= y; }},
      {"eq", "==", relation, 2, true, [](D x, D y, D) -> D { return x == y; }},
      {"ne", "!=", relation, 2, true, [](D x, D y, D) -> D { return x != y; }},
      {"and", "and", conjunction, 2, true, [](D x, D y, D) { return x == 0 ? x : y; }},
      {"or", "or", disjunction, 2, true, [](D x, D y, D) { return x == 0 ? y : x; }},
      {"not", "not", negation, 1, true, [](D x, D, D) -> D { return x == 0; }},
      {"if", "", atom, 3, true, [](D c, D x, D y) { return c == 0 ? y : x; }},
      {"min", "", atom, 2, true, [](D x, D y, D) { return std::isnan(y) ? y : std::min(x, y); }},
      {"max", "", atom, 2, true, [](D x, D y, D) { return std::isnan(y) ? y : std::max(x, y); }},
      {"sqrt", "", atom, 1, true, [](D x, D, D) { return std::sqrt(x); }},
      {"abs", "", atom, 1, true, [](D x, D, D) { return std::abs(x); }},
      {"exp", "", atom, 1, false, [](D x, D, D) { return std::exp(x); }},
      {"log", "", atom, 1, false, [](D x, D, D) { return std::log(x); }},
      {"sin", "", atom, 1, false, [](D x, D, D) { return std::sin(x); }},
      {"cos", "", atom, 1, false, [](D x, D, D) { return std::cos(x); }},
      {"tanh", "", atom, 1, false, [](D x, D, D) { return std::tanh(x); }},
      {"erf", "", atom, 1, false, [](D x, D, D) { return std::erf(x); }},
      {"floor", "", atom, 1, true, [](D x, D, D) { return std::floor(x); }},
      {"ceil", "", atom, 1, true, [](D x, D, D) { return std::ceil(x); }},
      {"safe_div", "", atom, 2, true, [](D x, D y, D) { return y == 0 ? 0 : x / y; }},
      {"safe_sqrt", "", atom, 1, true, [](D x, D, D) { return x < 0 ? x : std::sqrt(x); }},
  };
  return all;
}

}  // namespace ladder::test
