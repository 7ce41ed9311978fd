// One GEMM of a list, as text under the headings that the list uses.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace ladder::lists {

struct Cell {
  std::string heading;
  std::optional<std::string> text;  // none, if the line ends before it
  std::string field;                // what it means: see fields.hpp
};

struct Entry {
  std::size_t line = 0;
  std::vector<Cell> cells;
  std::string other_call;  // the name of a call that is no plain GEMM
  std::string remark;      // for the user
  bool is_skipped = false;
};

using Entries = std::vector<Entry>;

}  // namespace ladder::lists
