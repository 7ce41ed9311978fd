#include "bench/measure/guarded_buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/arithmetic.hpp"
#include "common/errors.hpp"

namespace ladder {
namespace {

// The place of the first byte that is not the guard's.
std::optional<std::size_t> find_damage(std::span<const std::byte> guard, std::byte guard_value) {
  if (guard.empty()) return std::nullopt;
  // A guard can be long, and memcmp is quick: all bytes are alike if each is as the next.
  if (guard[0] == guard_value && std::memcmp(&guard[0], guard.data() + 1, guard.size() - 1) == 0)
    return std::nullopt;
  return std::ranges::find_if(guard, [=](std::byte value) { return value != guard_value; }) -
         guard.begin();
}

}  // namespace

std::size_t GuardedSize::whole() const {
  return guard == 0 ? bytes : round_up(bytes + 2 * guard, 16);
}

std::vector<GuardedSize> guarded_sizes(const Footprint& footprint) {
  std::vector<GuardedSize> sizes;
  const auto add = [&](std::size_t bytes) {
    const std::size_t row = footprint.row_bytes.empty() ? 0 : footprint.row_bytes.at(sizes.size());
    sizes.push_back({bytes, round_up(std::max<std::size_t>(2 * row, 1), Device::slice_alignment)});
  };
  std::ranges::for_each(footprint.input_bytes, add);
  add(footprint.output_bytes);
  return sizes;
}

GuardedBuffer::GuardedBuffer(Device& device, GuardedSize size, std::byte guard_value)
    : device_(device),
      guard_(size.guard),
      guard_value_(guard_value),
      whole_(device.allocate(size.whole())),
      inside_(guard_ == 0 ? whole_ : device.slice(whole_, guard_, size.bytes)),
      hash_(hasher(device, whole_)) {
  lay_guards();
}

void GuardedBuffer::lay_guards() const { device_.fill(whole_, guard_value_); }

HostArray GuardedBuffer::unwrap(const HostArray& copy, const std::string& name) const {
  if (const auto place = find_damage(copy.as().first(guard_), guard_value_)) {
    throw WrongResult(fmt::format("wrote {} bytes before {}", guard_ - *place, name));
  }
  if (const auto place = find_damage(copy.as().subspan(guard_ + inside_.bytes), guard_value_)) {
    throw WrongResult(fmt::format("wrote past the end of {}, {} bytes on", name, *place));
  }
  return copy.part(guard_, inside_.bytes);
}

}  // namespace ladder
