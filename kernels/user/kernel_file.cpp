#include "kernels/user/kernel_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "common/errors.hpp"
#include "common/names.hpp"
#include "common/numbers.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"

namespace ladder::user {
namespace {

enum class Keyword { tune, require, group_size, groups, dynamic_shared, formula };
constexpr std::array<std::string_view, 6> names(Keyword /*tag*/) {
  return {"tune", "require", "group_size", "groups", "dynamic_shared", "formula"};
}

constexpr std::size_t most_tunings = 1000;
constexpr std::size_t longest_pragma = 1000;
constexpr std::int64_t largest_value = 2'147'483'647;

// From "TILE = 8, 16".
void add_tunings(std::string text, KernelFile& file) {
  std::ranges::replace_if(text, [](char letter) { return letter == ',' || letter == '='; }, ' ');
  std::istringstream words(text);
  std::string name;
  words >> name;
  static const std::set<std::string> taken{
      "A", "B", "C", "STORE", "TRANS_A", "TRANS_B", "REAL_IS_DOUBLE"};
  if (Regex("^[A-Z][A-Z0-9_]*$").search(name).empty()) {
    throw BadRequest(fmt::format("'{}' is not a name in capitals, as in: tune TILE = 8, 16", name));
  }
  if (taken.contains(name) || file.tunings[0].contains(name))
    throw BadRequest(name + " is already defined");

  std::set<std::int64_t> values;
  for (std::string word; words >> word;)
    values.insert(parse_number(word, -largest_value, largest_value));
  if (values.empty()) throw BadRequest(name + " has no values");
  if (file.tunings.size() * values.size() > most_tunings) {
    throw BadRequest(fmt::format("that makes over {} combinations", most_tunings));
  }
  std::vector<Defines> tunings;
  for (Defines tuning : file.tunings) {
    for (const std::int64_t value : values) {
      tuning[name] = value;
      tunings.push_back(tuning);
    }
  }
  file.tunings = tunings;
}

void add_pragma(const std::string& word, const std::string& rest, const std::string& place,
                KernelFile& file) {
  if (rest.size() > longest_pragma)
    throw BadRequest(fmt::format("it has over {} letters", longest_pragma));
  const auto keyword = parse_name<Keyword>(word);
  if (keyword == Keyword::tune) return add_tunings(rest, file);

  const Pragma pragma{place, split_formulas(rest)};
  if (keyword != Keyword::require) {
    const std::size_t most = keyword == Keyword::group_size || keyword == Keyword::groups ? 3 : 1;
    if (pragma.formulas.size() > most)
      throw BadRequest(fmt::format("{} takes {} at most", word, most));
    if (file.pragmas.contains(word)) throw BadRequest(word + " is stated twice");
  }
  if (keyword == Keyword::dynamic_shared && !file.is_cuda)
    throw BadRequest(word + " is for .cu files");
  file.pragmas.emplace(word, pragma);
}

std::size_t whole_value(const Pragma& pragma, std::size_t index, const Values& values,
                        double least) {
  return with_context(pragma.place, [&] {
    const std::string& formula = pragma.formulas[index];
    const double value = evaluate(formula, values);
    if (value == std::floor(value) && value >= least && value < 0x1p53)
      return static_cast<std::size_t>(value);
    throw BadRequest(
        fmt::format("{} is {}, not a whole number from {} up (/ does not round, ceil() does)",
                    formula, value, least));
  });
}

}  // namespace

bool KernelFile::is_allowed(const Values& values) const {
  const auto conditions = pragmas.equal_range("require");
  return std::all_of(conditions.first, conditions.second, [&](const auto& entry) {
    return std::ranges::all_of(entry.second.formulas, [&](const std::string& formula) {
      return with_context(entry.second.place, [&] { return evaluate(formula, values); }) != 0;
    });
  });
}

Grid KernelFile::grid(const Values& values) const {
  const auto sides = [&](const std::string& keyword) {
    const Pragma& pragma = pragmas.find(keyword)->second;
    std::array<std::size_t, 3> all{1, 1, 1};
    for (std::size_t i = 0; i < pragma.formulas.size(); ++i)
      all.at(i) = whole_value(pragma, i, values, 1);
    return all;
  };
  const auto shared = pragmas.find("dynamic_shared");
  return {.groups = sides("groups"),
          .group_size = sides("group_size"),
          .dynamic_local_bytes =
              shared == pragmas.end() ? 0 : whole_value(shared->second, 0, values, 0)};
}

KernelFile read_kernel_file(const std::filesystem::path& path) {
  const std::string code = without_comments(read_text_file(path));
  // Of the path, only harmless letters reach a row's name or the source.
  const auto plain = [](const std::string& text, const char* others) {
    return Regex(others).replace(text, "_");
  };
  KernelFile file{.signature = with_context(path, [&] { return find_signature(code); }),
                  .name = plain(path.stem(), "[^A-Za-z0-9]"),
                  .is_cuda = path.extension() == ".cu",
                  .text = fmt::format("#line 1 \"{}\"\n", plain(path, "[^-A-Za-z0-9./ ]"))};

  std::istringstream lines(with_parameters_kept(code));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    std::string first, second, keyword, rest;
    words >> first >> second >> keyword;
    if (first == "#pragma" && second == "ladder") {
      std::getline(words, rest);
      if (trim(rest).ends_with('\\'))
        throw BadRequest(
            fmt::format("{}, line {}: a ladder pragma must be one line", path.string(), number));
      const std::string place = fmt::format("{}, line {}", path.string(), number);
      with_context(place, [&] { add_pragma(keyword, std::string(trim(rest)), place, file); });
      line.clear();
    }
    file.text += line + '\n';
  }
  for (const char* needed : {"group_size", "groups"}) {
    if (!file.pragmas.contains(needed)) {
      throw BadRequest(
          fmt::format("{} needs a line '#pragma ladder {} X, Y'", path.string(), needed));
    }
  }
  return file;
}

}  // namespace ladder::user
