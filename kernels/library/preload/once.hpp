// Static values that a fork cannot catch half made. The child would wait for ever on the guard of
// a plain static that another thread was making.
#pragma once

#include <atomic>
#include <mutex>

namespace ladder::preload {

inline constinit std::mutex making;  // a fork waits for it

// What `make` gave at this place's first call. It is never freed.
template <class Make>
const auto& once(Make make) {
  static constinit std::atomic<const decltype(make())*> made = nullptr;
  if (made == nullptr) [[unlikely]] {
    const std::scoped_lock lock(making);
    if (made == nullptr) made = new auto(make());
  }
  return *made;
}

}  // namespace ladder::preload
