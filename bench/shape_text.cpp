#include "bench/shape_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/numbers.hpp"
#include "common/text.hpp"

namespace ladder {

Shape parse_shape(std::string text) {
  // Past any memory, yet small enough that no count of bytes overflows.
  constexpr std::size_t most_elements = 1'000'000'000'000'000;
  std::ranges::replace(text, 'X', 'x');
  const std::vector<std::string> words = split(text, 'x');
  if (words.size() > 3) throw BadRequest(fmt::format("'{}' has more than three numbers", text));
  Shape shape;
  for (const std::string& word : words) {
    const auto size = parse_number<std::size_t>(word, shape.size() == 2 ? 0 : 1, most_elements);
    if (std::ranges::any_of(shape,
                            [&](std::size_t other) { return size > most_elements / other; })) {
      throw BadRequest(fmt::format("'{}' has a matrix of over {} elements", text, most_elements));
    }
    shape.push_back(size);
  }
  return shape;
}

std::string shape_text(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

}  // namespace ladder
