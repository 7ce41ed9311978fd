#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace ladder {

// Host memory that is cheap to pass around: copies share the same bytes.
class HostArray {
 public:
  HostArray() = default;
  explicit HostArray(std::size_t bytes);  // uninitialised and aligned to a cache line
  HostArray(std::shared_ptr<void> data, std::size_t bytes) : data_(std::move(data)), bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }

  template <class T = std::byte>
  std::span<T> as() const {
    return {static_cast<T*>(data_.get()), bytes_ / sizeof(T)};
  }

 private:
  std::shared_ptr<void> data_;
  std::size_t bytes_ = 0;
};

// What the system could give this process now, without swapping.
std::size_t available_host_bytes();

}  // namespace ladder
