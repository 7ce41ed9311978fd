// The least time that a GPU needs for an expression's arithmetic, whatever kernel does it.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <tuple>

#include "common/device.hpp"
#include "kernels/expression/language/program.hpp"

namespace ladder::expression {

// An operator costs less when part of its work is on an operand that it already knows.
struct OperationKind {
  Op op;
  std::array<bool, max_arity> known{};

  bool operator==(const OperationKind&) const = default;
  bool operator<(const OperationKind& other) const {
    return std::tie(op, known) < std::tie(other.op, other.known);
  }
};

// The operations that need instructions of their own. A GPU folds the others into their readers.
std::map<OperationKind, std::size_t> needed_operations(const Program& program);

// Measures the time that one more operation of this kind adds to a device that is busy.
double operation_seconds(const OperationKind& kind, Precision precision, Device& device);

}  // namespace ladder::expression
