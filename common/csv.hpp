// Delimited text, as spreadsheets write it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

struct Record {
  std::size_t line = 0;  // where it starts, from 1
  std::vector<std::string> cells;
};

// Every line of `text` ends in '\n'. Cells come unquoted and trimmed. A quote that does not enclose
// a whole cell is an ordinary letter.
std::vector<Record> parse_csv(std::string_view text, char separator);

}  // namespace ladder
