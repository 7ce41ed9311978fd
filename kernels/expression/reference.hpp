// An expression's float64 values with their error bounds, and the check of an output against them.
#pragma once

#include <cstddef>
#include <vector>

#include "common/host_array.hpp"
#include "common/precision.hpp"
#include "kernels/expression/language/program.hpp"
#include "kernels/problem.hpp"

namespace ladder::expression {

class Reference {
 public:
  Reference(const Program& program, Precision precision, std::size_t count,
            const std::vector<HostArray>& inputs);

  static std::size_t bytes(std::size_t count);

  // Throws WrongResult, or returns `error`, `result` and `unchecked` where they apply.
  Counters check(const HostArray& output) const;

 private:
  Precision precision_;
  HostArray estimates_;
};

}  // namespace ladder::expression
