// Static values that a fork cannot catch half made. The child would wait for ever on the guard of
// a plain static that another thread was making.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

namespace ladder::preload {

// Held by a fork too. Making a value calls the dynamic linker, which may run a constructor that
// multiplies or forks, or wait for one: so the mutex is recursive, and nobody waits long for it.
inline constinit std::recursive_timed_mutex making;
constexpr std::chrono::seconds patience(1);

// What `make` gave at this place's first call. It is never freed.
template <class Make>
const auto& once(Make make) {
  using Made = const decltype(make())*;
  static constinit std::atomic<Made> made = nullptr;
  if (made == nullptr) [[unlikely]] {
    const std::unique_lock lock(making, patience);
    if (Made none = nullptr; made == nullptr) made.compare_exchange_strong(none, new auto(make()));
  }
  return *made;
}

}  // namespace ladder::preload
