#pragma once

#include <cstddef>
#include <memory>

namespace ladder {

// Device memory. Copies share it, and the last one frees it.
struct Buffer {
  std::shared_ptr<void> handle;  // an address on the CPU and CUDA, a cl_mem on OpenCL
  std::size_t bytes = 0;

  template <class T>
  T* as() const {
    return static_cast<T*>(handle.get());
  }
};

}  // namespace ladder
