#include "kernels/transfer/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/arithmetic.hpp"
#include "common/errors.hpp"
#include "common/names.hpp"
#include "kernels/inputs.hpp"

namespace ladder::transfer {
namespace {

Counters check_same(std::span<const std::byte> sent, std::span<const std::byte> received) {
  if (std::memcmp(sent.data(), received.data(), sent.size()) == 0) return {};
  const auto [expected, found] = std::ranges::mismatch(sent, received);
  throw WrongResult(fmt::format("byte {} is {}, not {}", found - received.begin(),
                                static_cast<int>(*found), static_cast<int>(*expected)));
}

}  // namespace

Transfer::Transfer(Direction direction, std::size_t bytes, Precision precision)
    : Problem(fmt::format("Transfer.{}", name_of(direction)), precision, {bytes}),
      direction(direction),
      bytes(bytes) {
  constexpr std::size_t most_bytes = 1ULL << 48;  // so that no sum of sizes overflows
  if (bytes == 0 || bytes > most_bytes) {
    throw BadRequest(fmt::format("a transfer has 1 to {} bytes, not {}", most_bytes, bytes));
  }
}

Footprint Transfer::footprint() const {
  // On the host: the trial's bytes, and the arrays of a variant and of its baseline.
  return {.input_bytes = {bytes}, .output_bytes = bytes, .host_bytes = 3 * bytes};
}

std::vector<Trial> Transfer::trials() const {
  const HostArray sent =
      random_array(Precision::f64, ceil_div(bytes, sizeof(double)), Distribution::positive, 1)
          .part(0, bytes);
  const auto check = [sent](const HostArray& received) {
    return check_same(sent.as(), received.as());
  };
  return {{.name = "random bytes", .inputs = {sent}, .check = check}};
}

}  // namespace ladder::transfer
