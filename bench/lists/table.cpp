#include "bench/lists/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "bench/lists/fields.hpp"
#include "common/csv.hpp"
#include "common/errors.hpp"

namespace ladder::lists {
namespace {

bool is_header(const Record& record) {
  const auto has = [&](const char* field) {
    return std::ranges::any_of(record.cells,
                               [&](const auto& cell) { return field_of(cell) == field; });
  };
  return has("m") && has("n") && has("k");
}

// A type and a name may be given several times.
void refuse_repeats(const Record& header) {
  std::set<std::string> seen;
  for (const std::string& heading : header.cells) {
    const std::string field = field_of(heading);
    if (!field.empty() && field != "type" && field != "layer" && !seen.insert(field).second)
      throw BadRequest(fmt::format("line {}: two columns are called {}", header.line, field));
  }
}

// The records from the header on, with the first separator that yields a header.
std::vector<Record> find_table(const std::string& text) {
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Record> records = parse_csv(text, separator);
    records.erase(records.begin(), std::ranges::find_if(records, is_header));
    if (!records.empty()) return records;
  }
  return {};
}

// Without the empty cells at its end.
std::size_t width_of(const Record& record) {
  std::size_t width = record.cells.size();
  while (width > 0 && record.cells[width - 1].empty()) --width;
  return width;
}

// A blank line, a Markdown table's rule or fence, the prose after it, or the sums of the columns.
bool is_furniture(const Record& record, const Record& header) {
  const auto is_drawn = [](const std::string& cell) {
    return cell.find_first_not_of("-:`") == std::string::npos;
  };
  if (std::ranges::all_of(record.cells, is_drawn) ||
      (record.cells.size() == 1 && header.cells[0].empty()))
    return true;
  bool is_first = true;
  for (const auto& [cell, heading] : std::views::zip(record.cells, header.cells)) {
    const std::string word = folded(cell);
    const bool is_total = word == "total" || word == "grandtotal";
    if (is_total && (is_first || !field_of(heading).empty())) return true;
    is_first = is_first && cell.empty();
  }
  return false;
}

// "#2" is a row's label, unless it stands where a size does.
bool is_comment(const Record& record, const Record& header) {
  const std::string& first = record.cells[0];
  if (!first.starts_with('#')) return false;
  const std::string field = field_of(header.cells[0]);
  const bool is_label = (field.empty() || field == "layer") && width_of(record) > 1 &&
                        first.size() > 1 &&
                        first.find_first_not_of("0123456789", 1) == std::string::npos;
  return !is_label;
}

Entries read_rows(const Record& header, std::span<const Record> records) {
  refuse_repeats(header);
  Entries entries;
  std::vector<std::string> fields(header.cells.size());
  for (const Record& record : records) {
    if (is_comment(record, header)) {
      if (width_of(record) >= 3)
        entries.push_back({.line = record.line, .remark = "commented out", .is_skipped = true});
      continue;
    }
    if (is_furniture(record, header)) continue;
    if (width_of(record) > fields.size()) {
      throw BadRequest(fmt::format("line {}: it has {} cells, and the header {}", record.line,
                                   width_of(record), fields.size()));
    }
    Entry& entry = entries.emplace_back(record.line);
    for (const auto& [i, heading] : std::views::enumerate(header.cells)) {
      Cell& cell = entry.cells.emplace_back(heading);
      if (i < std::ssize(record.cells)) cell.text = record.cells[i];
      if (fields[i].empty()) fields[i] = field_of(heading, cell.text.value_or(""));
    }
  }
  for (Entry& entry : entries) {
    for (const auto& [cell, field] : std::views::zip(entry.cells, fields)) cell.field = field;
  }
  return entries;
}

}  // namespace

std::optional<Entries> read_table(const std::string& text) {
  const std::vector<Record> records = find_table(text);
  if (records.empty()) return std::nullopt;
  Entries entries;
  // Tables that are pasted together each bring their own header.
  for (auto header = records.begin(); header != records.end();) {
    const auto next = std::find_if(header + 1, records.end(), [&](const Record& record) {
      return is_header(record) &&
             (!record.cells[0].starts_with('#') || header->cells[0].starts_with('#'));
    });
    std::ranges::move(read_rows(*header, {header + 1, next}), std::back_inserter(entries));
    header = next;
  }
  return entries;
}

}  // namespace ladder::lists
