#pragma once

#include <pthread.h>

#include <utility>

namespace ladder::library {

// The calling thread's own T. A thread_local object would be gone when a program's static
// destructors call the library: this one goes only when its thread ends.
template <class T>
T& per_thread() {
  thread_local T* own = nullptr;
  if (own == nullptr) [[unlikely]] {
    // Not a static's guard, on which a forked child may wait for ever.
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_key_t key;
    pthread_once(
        &once, [] { pthread_key_create(&key, [](void*) { delete std::exchange(own, nullptr); }); });
    own = new T;
    pthread_setspecific(key, own);
  }
  return *own;
}

}  // namespace ladder::library
