#include "common/embedded.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

namespace ladder {
namespace {

// The #line marks make a build log name the real file and line.
void paste(const std::string& path, std::set<std::string>& pasted, std::string& text) {
  if (!pasted.insert(path).second) return;
  constexpr std::string_view directive = "#include \"";
  text += fmt::format("#line 1 \"{}\"\n", path);
  std::istringstream lines{std::string(embedded_files().at(path))};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.starts_with(directive)) {
      paste(line.substr(directive.size(), line.rfind('"') - directive.size()), pasted, text);
      text += fmt::format("#line {} \"{}\"\n", number + 1, path);
    } else {
      text += line + '\n';
    }
  }
}

}  // namespace

std::string embedded_source(std::string_view path) {
  std::set<std::string> pasted;
  std::string text;
  paste(std::string(path), pasted, text);
  return text;
}

}  // namespace ladder
