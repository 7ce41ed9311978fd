// Cuts an expression into tokens, and points at the one that is wrong.
#pragma once

#include <cstddef>
#include <string_view>

namespace ladder::expression {

struct Token {
  enum class Kind { number, name, symbol, end, faulty };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  double value = 0;  // of a number
  std::string_view fault;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text), next_(scan(0)) {}

  const Token& peek() const { return next_; }
  Token take();
  bool take_if(std::string_view symbol);

  // Throws a BadRequest that shows the text, with a caret under the token.
  [[noreturn]] void refuse(const Token& token, std::string_view reason) const;

 private:
  Token scan(std::size_t offset) const;

  std::string_view text_;
  Token next_;
};

}  // namespace ladder::expression
