#pragma once

#include <fmt/format.h>

#include <charconv>
#include <string_view>
#include <type_traits>

#include "common/errors.hpp"

namespace ladder {

// The whole text as a number from `least` to `most`, or a BadRequest.
template <class Number>
Number parse_number(std::string_view text, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end() && value >= least && value <= most) return value;
  throw BadRequest(fmt::format("'{}' is not a {}number from {} to {}", text,
                               std::is_integral_v<Number> ? "whole " : "", least, most));
}

}  // namespace ladder
