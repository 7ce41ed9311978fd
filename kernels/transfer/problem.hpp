// N bytes go from the host to a device, or back.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "kernels/problem.hpp"

namespace ladder::transfer {

enum class Direction { upload, download };
constexpr std::array<std::string_view, 2> names(Direction /*tag*/) {
  return {"upload", "download"};
}

// A check takes the bytes from the input buffer to the output buffer by way of the host. Only the
// leg in `direction` is timed.
class Transfer : public Problem {
 public:
  Transfer(Direction direction, std::size_t bytes, Precision precision = Precision::f32);

  std::size_t bytes_moved() const override { return bytes; }
  bool is_yardstick() const override { return true; }
  Footprint footprint() const override;
  std::vector<Trial> trials() const override;

  Direction direction;
  std::size_t bytes;
};

}  // namespace ladder::transfer
