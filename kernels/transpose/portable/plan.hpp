// How tuned.cl cuts up a matrix.
#pragma once

#include <cstddef>

#include "kernels/transpose/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::transpose {

struct Plan {
  std::size_t tile_rows = 0;
  std::size_t tile_columns = 0;
  std::size_t group_size = 0;
  std::size_t resident = 1;  // groups that should fit on a compute unit
  std::size_t sector = 1;    // elements that writes are aligned to by moving columns up
  std::size_t width = 1;     // elements in one access

  std::size_t local_elements() const { return (tile_rows + sector - 1) * (tile_columns | 1U); }
};

Plan choose_plan(const Transpose& problem, const DeviceInfo& device);

}  // namespace ladder::transpose
