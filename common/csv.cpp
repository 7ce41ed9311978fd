#include "common/csv.hpp"

#include <algorithm>
#include <optional>

#include "common/text.hpp"

namespace ladder {
namespace {

struct Piece {
  std::string text;
  std::size_t end = 0;  // the position of the separator or line end after it
};

std::optional<Piece> quoted_cell(std::string_view text, char separator) {
  std::size_t at = text.find_first_not_of(' ');
  if (text[at] != '"') return std::nullopt;
  Piece cell;
  for (++at; at < text.size(); ++at) {
    const bool is_quote = text[at] == '"';
    if (is_quote) ++at;
    if (is_quote && text[at] != '"') {  // a doubled quote stands for one
      cell.end = text.find_first_not_of(' ', at);
      const bool is_whole = text[cell.end] == separator || text[cell.end] == '\n';
      return is_whole ? std::optional(cell) : std::nullopt;
    }
    cell.text += text[at];
  }
  return std::nullopt;
}

Piece plain_cell(std::string_view text, char separator) {
  const std::size_t end = text.find_first_of(std::string{separator, '\n'});
  return {std::string(text.substr(0, end)), end};
}

}  // namespace

std::vector<Record> parse_csv(std::string_view text, char separator) {
  std::vector<Record> records;
  std::size_t line = 1;
  for (bool starts_record = true; !text.empty();) {
    if (starts_record) records.push_back({line});
    const Piece cell = quoted_cell(text, separator).value_or(plain_cell(text, separator));
    records.back().cells.emplace_back(trim(cell.text));
    starts_record = text[cell.end] == '\n';
    line += std::ranges::count(text.substr(0, cell.end + 1), '\n');
    text.remove_prefix(cell.end + 1);
  }
  return records;
}

}  // namespace ladder
