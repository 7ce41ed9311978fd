// Lists of GEMMs that tools write. All of them are column-major.
#pragma once

#include "bench/lists/entry.hpp"

namespace ladder::lists {

struct Log {
  std::vector<std::string> tools;
  Entries entries;
  bool may_be_quoted = false;  // only commands, as a table may have in its title or a column
};

// None, if no line is a GEMM of any of the tools. Lines of other kinds are passed over.
std::optional<Log> read_log(const std::string& text);

}  // namespace ladder::lists
