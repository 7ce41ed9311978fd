#include "bench/lists/bench_command.hpp"

#include <map>
#include <utility>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace ladder::lists {
namespace {

using Flags = std::map<std::string, std::string>;

// Under their long names. One with no value is 1.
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
      flags[name] = parts[4].empty() ? "1" : parts[4];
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

// 12 ./rocblas-bench -f gemm -r f32_r --transposeA N -m 1024 ..., where `uniq -c` gave the count.
void read_command(const std::string& text, Entries& entries) {
  static const Regex command(
      "^[ \t]*([0-9]+[ \t])?.*(rocblas|hipblaslt|hipblas)-bench([.]exe)?([ \t].*)$");
  const std::vector<std::string> parts = command.search(text);
  if (parts.empty()) return;
  Flags flags = flags_in(parts[4]);
  Entry entry{.other_call = other_call(flags)};
  const bool has_problem = flags.contains("m") || flags.contains("n") || flags.contains("k") ||
                           flags.contains("function");
  if (!has_problem && entry.other_call.empty()) return;  // prose that names the program

  flags.erase("function");
  flags.merge(Flags{{"m", "128"},
                    {"n", "128"},
                    {"k", "128"},
                    {"precision", parts[2] == "hipblaslt" ? "f16_r" : "f32_r"}});
  if (flags.contains("a_type")) flags.erase("precision");
  if (!entry.other_call.empty()) flags.clear();
  if (!parts[1].empty()) flags["count"] = trim(parts[1]);
  for (const auto& [name, value] : flags) entry.cells.emplace_back(name, value);
  entries.push_back(std::move(entry));
}

}  // namespace

void read_bench_commands(const std::string& line, Entries& entries) {
  if (!line.contains("-bench")) return;
  static const Regex comment_or_quote("(^|[ \t])#.*|[\"']");
  static const Regex operators("[|&;<>]+");
  for (const std::string& command :
       split(operators.replace(comment_or_quote.replace(line, ""), ";"), ';'))
    read_command(command, entries);
}

}  // namespace ladder::lists
