#include "common/bulk_memory.hpp"

#include <algorithm>
#include <cstring>

namespace ladder {
namespace {

template <class Action>
void for_each_piece(std::size_t bytes, Action action) {
  constexpr std::size_t piece = 32U << 10;
  if (bytes == 0) return;
  if (bytes <= 2 * piece) return action(0, bytes);
#pragma omp parallel for
  for (std::size_t first = 0; first < bytes; first += piece) {
    action(first, std::min(piece, bytes - first));
  }
}

}  // namespace

void copy_in_parallel(std::span<std::byte> to, std::span<const std::byte> from) {
  for_each_piece(to.size(), [&](std::size_t first, std::size_t bytes) {
    std::memcpy(&to[first], &from[first], bytes);
  });
}

void fill_in_parallel(std::span<std::byte> bytes, std::byte value) {
  for_each_piece(bytes.size(), [&](std::size_t first, std::size_t count) {
    std::fill_n(&bytes[first], count, value);
  });
}

}  // namespace ladder
