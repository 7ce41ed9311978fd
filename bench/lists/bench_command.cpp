#include "bench/lists/bench_command.hpp"

#include <map>
#include <ranges>
#include <utility>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace ladder::lists {
namespace {

using Flags = std::map<std::string, std::string>;

// Under their long names. One with no value is "yes".
Flags flags_in(const std::string& arguments) {
  static const Regex gaps("[ \t=]+");
  static const Regex flag("^(--([a-zA-Z].*)|-([a-z])(.*))$");
  static const Flags synonyms{
      {"sizem", "m"}, {"sizen", "n"}, {"sizek", "k"}, {"f", "function"}, {"r", "precision"}};
  Flags flags;
  std::string awaiting;
  for (const std::string& word : split(gaps.replace(arguments, " "), ' ')) {
    if (const std::vector<std::string> parts = flag.search(word); !parts.empty()) {
      std::string name = parts[2] + parts[3];
      if (synonyms.contains(name)) name = synonyms.at(name);
      flags[name] = parts[4].empty() ? "yes" : parts[4];
      awaiting = parts[4].empty() ? name : "";
    } else if (!awaiting.empty() && !word.empty()) {
      flags[std::exchange(awaiting, "")] = word;
    }
  }
  return flags;
}

// The name of what the command runs, if that is no plain GEMM.
std::string other_call(const Flags& flags) {
  if (flags.contains("yaml") || flags.contains("data")) return "a reader of --yaml and --data";
  if (flags.contains("grouped_gemm")) return "grouped_gemm";
  const std::string function = flags.contains("function") ? flags.at("function") : "gemm";
  return function == "gemm" || function.starts_with("gemm_") || function == "matmul" ? ""
                                                                                     : function;
}

// ./rocblas-bench -f gemm -r f32_r --transposeA N -m 1024 ...
std::optional<Entry> read_command(const std::string& text) {
  static const Regex command("(rocblas|hipblaslt|hipblas)-bench([.]exe)?([ \t].*)$");
  const std::vector<std::string> parts = command.search(text);
  if (parts.empty() || trim(text).starts_with("echo ")) return std::nullopt;
  Flags flags = flags_in(parts[3]);
  if (const std::string other = other_call(flags); !other.empty())
    return Entry{.other_call = other};
  const std::size_t sizes = flags.count("m") + flags.count("n") + flags.count("k");
  if (sizes < 3 && parts[3].contains('$'))
    return Entry{.other_call = "a shell, to expand its variables"};
  if (sizes == 0 && !flags.contains("function"))
    return std::nullopt;  // prose that names the program

  if (flags.contains("function") && !flags["function"].contains("batched") &&
      parts[1] != "hipblaslt")
    flags.erase("batch_count");
  flags.erase("function");
  flags.merge(Flags{{"m", "128"},
                    {"n", "128"},
                    {"k", "128"},
                    {"precision", parts[1] == "hipblaslt" ? "f16_r" : "f32_r"}});
  if (flags.contains("a_type")) flags.erase("precision");
  Entry entry{.remark = sizes < 3 ? "a size is not given, so it is the tool's own 128" : ""};
  for (const auto& [name, value] : flags) entry.cells.emplace_back(name, value);
  return entry;
}

}  // namespace

void read_bench_commands(const std::string& line, Entries& entries) {
  if (!line.contains("-bench")) return;
  static const Regex unread("(^|[ \t])#.*|[\"'`]|[ \t][0-9]?>+&?[ \t]*[^ \t|;]+");
  static const Regex operators("[|&;<>]+");
  static const Regex count("^[ \t]*([0-9]+)[ \t]+[^0-9 \t]");  // from `uniq -c`
  const std::vector<std::string> counted = count.search(line);
  for (const std::string& command : split(operators.replace(unread.replace(line, ""), ";"), ';')) {
    std::optional<Entry> entry = read_command(command);
    if (!entry) continue;
    if (!counted.empty()) entry->cells.emplace_back("count", counted[1]);
    entries.push_back(std::move(*entry));
  }
}

// [0]:transA,transB,grouped_gemm,batch_count,m,n,k,...,hipblaslt-Gflops,us
//     T,N,0,1,64,32,16,...
// Further solutions of a problem have other numbers, and the winner's has a title.
Entries read_bench_output(const std::vector<std::string>& lines) {
  static const Regex header(
      R"(^ *(\[([0-9]+)\]:?)?(.*transA.*,(rocblas|hipblaslt|hipblas)-Gflops.*)$)");
  Entries entries;
  std::vector<std::string> headings;
  for (const auto& [index, line] : std::views::enumerate(lines)) {
    if (const auto parts =
            line.contains("-Gflops") ? header.search(line) : std::vector<std::string>();
        !parts.empty()) {
      const bool is_repeat = !(parts[2].empty() || parts[2] == "0") ||
                             (index > 0 && lines[index - 1].starts_with("Winner"));
      headings = is_repeat ? std::vector<std::string>() : split(parts[3], ',');
    } else if (!headings.empty()) {
      const std::vector<std::string> values = split(line, ',');
      if (values.size() < headings.size()) continue;
      Entry& entry = entries.emplace_back(index + 1);
      for (const auto& [heading, value] : std::views::zip(headings, values)) {
        entry.cells.emplace_back(heading, std::string(trim(value)));
        if (heading == "grouped_gemm" && trim(value) != "0") entry.other_call = heading;
      }
    }
  }
  return entries;
}

}  // namespace ladder::lists
