// A program as passes over one block of elements.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/expression/language/program.hpp"

namespace ladder::expression {

// One instruction for an accumulator that lives in vector registers.
struct Link {
  enum class Action : std::uint32_t { load, store, stream, add, sub, sub_from, mul, div, div_into };

  Action action;
  std::uint32_t place;
};

// One operator from memory to memory or, if it has links, a chain of arithmetic in registers.
struct Pass {
  Op op = Op::add;
  std::array<std::size_t, max_arity> operands{};
  std::size_t result = 0;
  std::vector<Link> links;
};

struct Tactics {
  bool chains = false;     // runs of + - * / stay in registers
  bool streaming = false;  // the output goes past the cache
};

// Places are numbered: the arrays, the output, the constants, then the temporaries.
struct Schedule {
  std::size_t output() const { return arrays; }
  std::size_t first_constant() const { return output() + 1; }
  std::size_t first_temporary() const { return first_constant() + constants.size(); }
  std::size_t places() const { return first_temporary() + temporaries; }

  std::size_t arrays = 0;
  std::vector<double> constants;
  std::size_t temporaries = 0;
  std::vector<Pass> passes;
};

Schedule make_schedule(const Program& program, Tactics tactics);

}  // namespace ladder::expression
