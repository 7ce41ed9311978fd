#include "kernels/user/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "common/errors.hpp"

namespace ladder::user {

std::string without_comments(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') at = std::min(text.find_first_of("\"\n", at + 1), text.size() - 1);
    if (text[at] != '/' || (text[at + 1] != '/' && text[at + 1] != '*')) continue;
    const std::string_view close = text[at + 1] == '/' ? "\n" : "*/";
    const std::size_t end =
        std::min(text.find(close, at + 2), text.size() - close.size()) + close.size();
    for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
    --at;
  }
  return text;
}

Signature find_signature(const std::string& code) {
  constexpr std::size_t longest_match = 1000;  // std::regex recurses for each letter
  static const std::regex signature(
      R"(\b(?:__kernel|kernel|__global__)\b[^;{}]*\b(\w+)\s*\(\s*((?:GEMM|TRANSPOSE)_PARAMETERS)\s*\)\s*$)");
  Signature found;
  for (std::size_t brace = code.find('{'), start = 0; brace != std::string::npos;
       start = brace + 1, brace = code.find('{', start)) {
    start = std::max(start, brace - std::min(brace, longest_match));
    const std::string head = code.substr(start, brace - start);
    std::smatch match;
    if (head.find("_PARAMETERS") == std::string::npos || !std::regex_search(head, match, signature))
      continue;
    if (!found.entry.empty()) {
      throw BadRequest(fmt::format("it has two kernels, {} and {}: give each a file", found.entry,
                                   match.str(1)));
    }
    found.entry = match[1];
    found.parameters = match[2];
  }
  if (found.entry.empty()) {
    throw BadRequest(
        "it needs a kernel declared as __kernel void NAME(GEMM_PARAMETERS), or with "
        "TRANSPOSE_PARAMETERS");
  }
  return found;
}

}  // namespace ladder::user
