#include "common/link.hpp"

#include <algorithm>
#include <queue>

#include "common/arithmetic.hpp"
#include "common/bulk_memory.hpp"

namespace ladder {
namespace {

// Nothing overlaps the first chunk's copy or the last one's journey, so a short transfer wants
// small chunks. Each costs a few microseconds to queue, so a long one wants large ones.
std::size_t chunk_bytes_for(std::size_t bytes) {
  constexpr std::size_t least = 256U << 10;
  constexpr std::size_t most = 4U << 20;
  return std::clamp(round_up(bytes / 4, least), least, most);
}

}  // namespace

Link::Link(Device& device, TransferMode mode, std::size_t usual_bytes)
    : device_(&device), mode_(mode), chunk_bytes_(chunk_bytes_for(usual_bytes)) {
  if (mode == TransferMode::staged) ring_ = device.allocate_pinned(slots * chunk_bytes_);
}

HostArray Link::allocate(std::size_t bytes) const {
  HostArray array = mode_ == TransferMode::pinned && bytes > 0 ? device_->allocate_pinned(bytes)
                                                               : HostArray(bytes);
  fill_in_parallel(array.as(), std::byte{0});
  return array;
}

HostArray Link::adopt(const HostArray& ordinary) const {
  if (mode_ != TransferMode::pinned) return ordinary;
  HostArray pinned = allocate(ordinary.bytes());
  copy_in_parallel(pinned.as(), ordinary.as());
  return pinned;
}

// While the device fetches one chunk, the threads fill the next.
void Link::upload(const Buffer& to, std::span<const std::byte> from) {
  if (mode_ != TransferMode::staged) return device_->upload(to, from);
  std::queue<Device::Wait> fetches;
  for (std::size_t offset = 0; offset < from.size(); offset += chunk_bytes_) {
    if (fetches.size() == slots) {
      fetches.front()();
      fetches.pop();
    }
    const std::span<std::byte> slot = next_slot(from.size() - offset);
    copy_in_parallel(slot, from.subspan(offset, slot.size()));
    fetches.push(device_->start_upload(to, offset, slot));
  }
  device_->finish();
}

// While the threads empty one chunk, the device fills the next few.
void Link::download(std::span<std::byte> to, const Buffer& from) {
  if (mode_ != TransferMode::staged) return device_->download(to, from);
  constexpr std::size_t in_flight = 4;
  std::queue<std::pair<std::span<std::byte>, Device::Wait>> arrivals;
  for (std::size_t offset = 0, asked = 0; offset < to.size(); offset += chunk_bytes_) {
    for (; asked < to.size() && arrivals.size() < in_flight; asked += chunk_bytes_) {
      const std::span<std::byte> slot = next_slot(to.size() - asked);
      arrivals.emplace(slot, device_->start_download(slot, from, asked));
    }
    const auto& [slot, wait] = arrivals.front();
    wait();
    copy_in_parallel(to.subspan(offset, slot.size()), slot);
    arrivals.pop();
  }
}

std::span<std::byte> Link::next_slot(std::size_t remaining_bytes) {
  return ring_.as().subspan(slots_used_++ % slots * chunk_bytes_,
                            std::min(chunk_bytes_, remaining_bytes));
}

}  // namespace ladder
