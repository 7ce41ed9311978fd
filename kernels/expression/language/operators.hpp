// Every operator of the language, described once. The parser, the generated kernels, the CPU loops,
// the error bounds and the Elementwise rows are all made from this table.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string_view>

namespace ladder::expression {

// How tightly an operator holds its operands, loosest first, as in Python.
enum class Binding { either, both, denial, comparison, sum, product, sign, power, call, internal };

// How an error in the operands reaches the result.
enum class Spread { additive, monotone, quotient, remainder, power, equality, truth };

// A body computes a `number` from x, y and z, in the C that OpenCL, CUDA and C++ share.
// clang-format off
#define LADDER_OPERATORS(ROW)                                                                      \
  /*  id         name         symbols binding  arity ulps spread    cost  body */                  \
  ROW(add,       "add",       "+",     sum,        2, 0.5, additive,   1, return x + y;)           \
  ROW(sub,       "sub",       "-",     sum,        2, 0.5, additive,   1, return x - y;)           \
  ROW(mul,       "mul",       "*",     product,    2, 0.5, monotone,   1, return x * y;)           \
  ROW(div,       "div",       "/",     product,    2, 2.5, quotient,  12, return divide(x, y);)    \
  ROW(mod,       "mod",       "%",     product,    2, 0.5, remainder, 50,                          \
      const number r = fmod(x, y);                                                                 \
      return r == zero ? copysign(zero, y) : (r < zero) == (y < zero) ? r : r + y;)                \
  ROW(pow,       "pow",       "** ^",  power,      2, 16,  power,     90, return pow(x, y);)       \
  ROW(neg,       "neg",       "-",     sign,       1, 0,   additive,   1, return -x;)              \
  ROW(lt,        "lt",        "<",     comparison, 2, 0,   monotone,   1,                          \
      return x < y ? one : zero;)                                                                  \
  ROW(le,        "le",        "<=",    comparison, 2, 0,   monotone,   1,                          \
      return x <= y ? one : zero;)                                                                 \
  ROW(gt,        "gt",        ">",     comparison, 2, 0,   monotone,   1,                          \
      return x > y ? one : zero;)                                                                  \
  ROW(ge,        "ge",        ">=",    comparison, 2, 0,   monotone,   1,                          \
      return x >= y ? one : zero;)                                                                 \
  ROW(eq,        "eq",        "==",    comparison, 2, 0,   equality,   1,                          \
      return x == y ? one : zero;)                                                                 \
  ROW(ne,        "ne",        "!=",    comparison, 2, 0,   equality,   1,                          \
      return x != y ? one : zero;)                                                                 \
  ROW(both,      "and",       "and",   both,       2, 0,   truth,      2,                          \
      return x != zero ? y : x;)                                                                   \
  ROW(either,    "or",        "or",    either,     2, 0,   truth,      2,                          \
      return x != zero ? x : y;)                                                                   \
  ROW(deny,      "not",       "not",   denial,     1, 0,   truth,      1,                          \
      return x == zero ? one : zero;)                                                              \
  ROW(choose,    "if",        "where", call,       3, 0,   truth,      2,                          \
      return x != zero ? y : z;)                                                                   \
  ROW(min,       "min",       "",      call,       2, 0,   monotone,   3,                          \
      return x <= y || x != x ? x : y;)                                                            \
  ROW(max,       "max",       "",      call,       2, 0,   monotone,   3,                          \
      return x >= y || x != x ? x : y;)                                                            \
  ROW(sqrt,      "sqrt",      "",      call,       1, 3,   monotone,  10, return sqrt(x);)         \
  ROW(abs,       "abs",       "",      call,       1, 0,   additive,   1, return fabs(x);)         \
  ROW(exp,       "exp",       "",      call,       1, 4,   monotone,   9, return exp(x);)          \
  ROW(log,       "log",       "",      call,       1, 4,   monotone,  26, return log(x);)          \
  ROW(sin,       "sin",       "",      call,       1, 4,   additive,  31, return sin(x);)          \
  ROW(cos,       "cos",       "",      call,       1, 4,   additive,  31, return cos(x);)          \
  ROW(tanh,      "tanh",      "",      call,       1, 5,   monotone,  18, return tanh(x);)         \
  ROW(erf,       "erf",       "",      call,       1, 16,  monotone,  26, return erf(x);)          \
  ROW(floor,     "floor",     "",      call,       1, 0,   monotone,   1, return floor(x);)        \
  ROW(ceil,      "ceil",      "",      call,       1, 0,   monotone,   1, return ceil(x);)         \
  ROW(safe_div,  "safe_div",  "",      call,       2, 2.5, quotient,  14,                          \
      return y == zero ? zero : divide(x, y);)                                                     \
  ROW(safe_sqrt, "safe_sqrt", "",      call,       1, 3,   monotone,  12,                          \
      return x <= zero ? x : sqrt(fabs(x));)                                                       \
  /* x ** 0.5, which differs from sqrt at -0 and at minus infinity. */                             \
  ROW(root,      "root",      "",      internal,   1, 3,   monotone,  12,                          \
      return sqrt(x == -infinity ? infinity : x + zero);)
// clang-format on

#define LADDER_ID(id, ...) id,
enum class Op { LADDER_OPERATORS(LADDER_ID) };
#undef LADDER_ID

struct Operator {
  constexpr bool spells(std::string_view word) const {
    const std::size_t space = symbols.find(' ');
    return !word.empty() && (word == symbols.substr(0, space) || word == symbols.substr(space + 1));
  }

  Op id;
  std::string_view name;     // of its function and of its Elementwise row
  std::string_view symbols;  // one or two other spellings, with a space between them
  Binding binding;
  std::size_t arity;
  double ulps;  // the larger of the errors that OpenCL and libmvec promise; 0 if it never rounds
  Spread spread;
  std::size_t cost;  // in instructions of an H100, on ordinary float32 operands
  std::string_view body;
};

#define LADDER_ENTRY(id, name, symbols, binding, arity, ulps, spread, cost, ...) \
  Operator{Op::id, name,           symbols, Binding::binding, arity,             \
           ulps,   Spread::spread, cost,    #__VA_ARGS__},
inline constexpr std::array operators{LADDER_OPERATORS(LADDER_ENTRY)};
#undef LADDER_ENTRY

constexpr std::size_t max_arity = 3;

constexpr const Operator& describe(Op op) { return operators.at(static_cast<std::size_t>(op)); }

template <class number>
constexpr number divide(number x, number y) {
  return x / y;
}

// An operator's body, as C++.
template <Op op, class number>
[[gnu::always_inline]] inline number compute(number x, [[maybe_unused]] number y,
                                             [[maybe_unused]] number z) {
  using std::ceil, std::copysign, std::cos, std::erf, std::exp, std::fabs, std::floor, std::fmod,
      std::log, std::pow, std::sin, std::sqrt, std::tanh;
  [[maybe_unused]] constexpr number zero = 0;
  [[maybe_unused]] constexpr number one = 1;
  [[maybe_unused]] constexpr number infinity = std::numeric_limits<number>::infinity();
#define LADDER_BODY(id, name, symbols, binding, arity, ulps, spread, cost, ...) \
  if constexpr (op == Op::id) {                                                 \
    __VA_ARGS__                                                                 \
  }
  LADDER_OPERATORS(LADDER_BODY)
#undef LADDER_BODY
}

// Calls `function.operator()<op>()`.
template <class Function>
decltype(auto) with_operator(Op op, Function&& function) {
  switch (op) {
#define LADDER_CASE(id, ...) \
  case Op::id:               \
    return function.template operator()<Op::id>();
    LADDER_OPERATORS(LADDER_CASE)
#undef LADDER_CASE
  }
  __builtin_unreachable();
}

}  // namespace ladder::expression
