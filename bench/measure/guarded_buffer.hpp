// An operand between two guard bands, which catch stray writes and reads.
#pragma once

#include <span>
#include <string>

#include "common/device.hpp"
#include "common/in_place.hpp"
#include "kernels/problem.hpp"

namespace ladder {

struct GuardedSize {
  std::size_t bytes = 0;
  std::size_t guard = 0;  // the least on each side

  std::size_t whole() const;
};

// Of each input, then of the output. A guard covers two rows, and at least 4 KiB.
std::vector<GuardedSize> guarded_sizes(const Footprint& footprint);

class GuardedBuffer {
 public:
  GuardedBuffer(Device& device, GuardedSize size, std::byte guard_value);

  const Buffer& whole() const { return whole_; }
  const Buffer& inside() const { return inside_; }
  std::uint64_t hash() const { return hash_(); }  // of the whole

  // Overwrites the inside too.
  void lay_guards() const;
  // Given a copy of the whole, returns that of the inside. Throws WrongResult if a guard is broken.
  HostArray unwrap(const HostArray& copy, const std::string& name) const;

 private:
  Device& device_;
  std::size_t guard_;
  std::byte guard_value_;
  Buffer whole_;
  Buffer inside_;
  Hasher hash_;
};

}  // namespace ladder
