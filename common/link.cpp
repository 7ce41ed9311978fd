#include "common/link.hpp"

#include <algorithm>

#include "common/arithmetic.hpp"
#include "common/bulk_memory.hpp"

namespace ladder {
namespace {

// Nothing overlaps the first chunk's copy or the last one's journey, so a short transfer wants
// small chunks. Each costs a few microseconds to queue, so a long one wants large ones.
std::size_t chunk_bytes_for(std::size_t bytes) {
  constexpr std::size_t least = 256U << 10;
  constexpr std::size_t most = 4U << 20;
  return std::clamp(round_up(bytes / 8, least), least, most);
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
void Link::upload(const Buffer& to, std::span<const std::byte> from) const {
  if (mode_ != TransferMode::staged) return device_->upload(to, from);
  std::array<Device::Wait, slots> fetched;
  for (std::size_t chunk = 0; chunk * chunk_bytes_ < from.size(); ++chunk) {
    const std::span<std::byte> staged = slot(chunk, from.size());
    if (chunk >= slots) fetched.at(chunk % slots)();
    copy_in_parallel(staged, from.subspan(chunk * chunk_bytes_, staged.size()));
    fetched.at(chunk % slots) = device_->start_upload(to, chunk * chunk_bytes_, staged);
  }
  device_->finish();
}

// While the threads empty one chunk, the device fills the next ones.
void Link::download(std::span<std::byte> to, const Buffer& from) const {
  if (mode_ != TransferMode::staged) return device_->download(to, from);
  const std::size_t chunks = ceil_div(to.size(), chunk_bytes_);
  std::array<Device::Wait, slots> arrived;
  for (std::size_t chunk = 0, asked = 0; chunk < chunks; ++chunk) {
    for (; asked < std::min(chunk + slots, chunks); ++asked) {
      arrived.at(asked % slots) =
          device_->start_download(slot(asked, to.size()), from, asked * chunk_bytes_);
    }
    const std::span<std::byte> staged = slot(chunk, to.size());
    arrived.at(chunk % slots)();
    copy_in_parallel(to.subspan(chunk * chunk_bytes_, staged.size()), staged);
  }
}

std::span<std::byte> Link::slot(std::size_t chunk, std::size_t total_bytes) const {
  return ring_.as().subspan(chunk % slots * chunk_bytes_,
                            std::min(chunk_bytes_, total_bytes - chunk * chunk_bytes_));
}

}  // namespace ladder
