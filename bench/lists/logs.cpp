#include "bench/lists/logs.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "bench/lists/bench_command.hpp"
#include "bench/lists/fields.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"

namespace ladder::lists {
namespace {

constexpr auto cut_short = "cut short or damaged, so not counted";

void add_named(Entry& entry, const std::string& names, const std::vector<std::string>& values) {
  const std::vector<std::string> headings = split(names, ' ');
  for (const auto& [heading, value] : std::views::zip(headings, values)) {
    if (heading != "-" && !value.empty()) entry.cells.emplace_back(heading, value);
  }
}

std::string type_of_letter(char letter) {
  return letter == 'C' || letter == 'Z' ? "complex" : std::string(1, letter);
}

// GemmStridedBatchedTunableOp_float_TN,tn_50_50_64_B_12_ld_768_768_50,Gemm_Rocblas_1,0.04
void read_tunable_op(const std::string& line, Entries& entries) {
  if (!line.contains("TunableOp_")) return;
  static const Regex call(
      "^ *\"?([A-Za-z]+)TunableOp_([^,;]+)_([NT][NT])\"?[,;\t] "
      "*\"?[nt][nt]_([0-9]+)_([0-9]+)_([0-9]+)"
      "(_B_([0-9]+))?(_ld_([0-9]+)_([0-9]+)_([0-9]+))?[^,;\t]*[,;\t]");
  const std::vector<std::string> parts = call.search(line);
  if (parts.empty()) return entries.push_back({.remark = cut_short});
  Entry& entry = entries.emplace_back();
  add_named(entry, "- - dtype trans m n k - batch - lda ldb ldc", parts);
  entry.cells.emplace_back("bias", parts[1].contains("Bias") ? "yes" : "no");
  if (parts[1].contains("Scaled")) entry.other_call = parts[1];
}

// MKL_VERBOSE SGEMM(T,N,12,10,8,0x7f7f,0x1bc2,8,0x1ba8,8,0x7f7f,0x7f74,12) 8.93ms
void read_mkl_verbose(const std::string& line, Entries& entries) {
  if (!line.contains("MKL_VERBOSE")) return;
  static const Regex call(R"(MKL_VERBOSE ([A-Z_]*GEMM[A-Z0-9_]*)\(([^)]*)(\)?))");
  const std::vector<std::string> parts = call.search(line);
  if (parts.empty()) return;
  if (parts[3].empty()) return entries.push_back({.remark = cut_short});
  Entry& entry = entries.emplace_back();
  const std::vector<std::string> arguments = split(parts[2], ',');
  const std::string routine = parts[1].substr(1);
  if ((routine == "GEMM" || routine == "GEMM_64") && arguments.size() == 13) {
    add_named(entry, "transa transb m n k - - lda - ldb - - ldc", arguments);
  } else if (routine.starts_with("GEMM_BATCH_STRIDED") && arguments.size() == 17) {
    add_named(entry, "transa transb m n k - - lda stride_a - ldb stride_b - - ldc stride_c batch",
              arguments);
  } else {
    entry.other_call = parts[1];
  }
  entry.cells.emplace_back("dtype", type_of_letter(parts[1][0]));
}

// I! cuBLAS (v13) function cublasStatus_t cublasSgemm_v2(...) called:
// i!  m: type=int; val=2
// A call of any other function is an entry with no cells, so that its arguments are passed over.
void read_cublas_log(const std::string& line, Entries& entries) {
  static const Regex call(R"(^I! cuBLAS.* function [^ ]+ cublas([A-Za-z0-9_]+)\()");
  static const Regex argument(R"(^i! +([A-Za-z]+): type=.*; val=([^( ]+))");
  static const Regex math("; (MathMode)=([A-Z0-9_]+)");
  if (line.starts_with("I!")) {
    Entry& entry = entries.emplace_back();
    const std::vector<std::string> parts = call.search(line);
    if (parts.empty() || !folded(parts[1]).contains("gemm")) return;
    const bool has_types = parts[1].contains("Ex");
    entry.cells.emplace_back("dtype", has_types ? "" : type_of_letter(parts[1][0]));
    if (parts[1].contains("Grouped")) entry.other_call = "cublas" + parts[1];
  } else if (line.starts_with("i!") && !entries.empty() && !entries.back().cells.empty()) {
    const std::vector<std::string> parts =
        (line.contains("MathMode") ? math : argument).search(line);
    if (!parts.empty() && parts[2] != "POINTER")
      entries.back().cells.emplace_back(parts[1], parts[2]);
  }
}

// A line that ends in a backslash, or in Windows' caret, takes in the next, which is left empty.
std::vector<std::string> joined_lines(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::size_t first = 0, next = 1; next < lines.size(); ++next) {
    const std::size_t last = lines[first].find_last_not_of(" \t");
    if (last != std::string::npos && (lines[first][last] == '\\' || lines[first][last] == '^')) {
      lines[first].replace(last, 1, " " + std::exchange(lines[next], ""));
    } else {
      first = next;
    }
  }
  return lines;
}

// Shows a reader every line in turn, and numbers the entries that it adds.
Entries by_line(const std::vector<std::string>& lines, void (*read)(const std::string&, Entries&)) {
  Entries entries;
  for (const auto& [index, line] : std::views::enumerate(lines)) {
    const std::size_t before = entries.size();
    read(line, entries);
    for (Entry& entry : entries | std::views::drop(before)) entry.line = index + 1;
  }
  std::erase_if(entries, [](const Entry& entry) {
    return entry.cells.empty() && entry.other_call.empty() && entry.remark.empty();
  });
  return entries;
}

// A table with such a row is refused, but a program may well make an empty call, or be killed.
std::string reason_to_skip(const Entry& entry) {
  std::size_t sizes = 0;
  for (const Cell& cell : entry.cells) {
    const bool is_size = cell.field == "m" || cell.field == "n" || cell.field == "k";
    if (cell.text == "0" && ((is_size && cell.field != "k") || cell.field == "batch"))
      return "empty, so not counted";
    sizes += is_size ? 1 : 0;
  }
  return sizes < 3 && entry.other_call.empty() ? cut_short : "";
}

}  // namespace

std::optional<Log> read_log(const std::string& text) {
  const std::vector<std::string> lines = joined_lines(text);
  Log log;
  const auto add = [&](const char* tool, Entries entries) {
    if (!entries.empty()) log.tools.emplace_back(tool);
    std::ranges::move(entries, std::back_inserter(log.entries));
  };
  const Entries commands = by_line(lines, read_bench_commands);
  const Entries output = read_bench_output(lines);
  add("PyTorch's TunableOp", by_line(lines, read_tunable_op));
  add("rocblas-bench or hipblaslt-bench", commands.empty() ? output : commands);
  add("MKL_VERBOSE", by_line(lines, read_mkl_verbose));
  add("the cuBLAS log", by_line(lines, read_cublas_log));
  for (Entry& entry : log.entries) {
    for (Cell& cell : entry.cells) cell.field = field_of(cell.heading);
    const std::string reason = reason_to_skip(entry);
    entry.is_skipped = !reason.empty();
    if (entry.is_skipped) entry.remark = reason;
  }
  log.may_be_quoted = output.empty() && log.entries.size() == commands.size();
  return log.tools.empty() ? std::nullopt : std::optional(std::move(log));
}

}  // namespace ladder::lists
