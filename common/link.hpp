// The three ways to move data between the host and a device.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "common/device.hpp"
#include "common/host_array.hpp"

namespace ladder {

enum class TransferMode {
  pageable,  // ordinary memory, handed to the driver
  pinned,    // memory that the device's copy engine can reach by itself
  staged,    // ordinary memory, moved through pinned chunks by several threads
};

constexpr std::array<std::string_view, 3> names(TransferMode /*tag*/) {
  return {"pageable", "pinned", "staged"};
}

class Link {
 public:
  // `usual_bytes` only sizes the chunks: a transfer can have any length.
  Link(Device& device, TransferMode mode, std::size_t usual_bytes);

  TransferMode mode() const { return mode_; }

  // Host memory of the kind that this mode moves, with its pages already mapped.
  HostArray allocate(std::size_t bytes) const;
  // The array itself if it is of that kind, or a copy that is.
  HostArray adopt(const HostArray& ordinary) const;

  // These two return when the data has arrived.
  void upload(const Buffer& to, std::span<const std::byte> from);
  void download(std::span<std::byte> to, const Buffer& from);

 private:
  // Far more than are ever in flight: a device is slow to write to lines that a core still holds,
  // so a slot rests until the caches have dropped it.
  static constexpr std::size_t slots = 16;

  std::span<std::byte> next_slot(std::size_t remaining_bytes);

  Device* device_;
  TransferMode mode_;
  std::size_t chunk_bytes_;
  HostArray ring_;  // pinned, with room for `slots` chunks
  std::size_t slots_used_ = 0;
};

}  // namespace ladder
