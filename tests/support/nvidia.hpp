#pragma once

#include "common/device.hpp"

namespace ladder::test {

inline DeviceInfo h100() {
  return {.backend = Backend::cuda,
          .is_gpu = true,
          .compute_capability = 90,
          .compute_units = 132,
          .memory_bytes = std::size_t{80} << 30U,
          .max_buffer_bytes = std::size_t{80} << 30U,
          .local_memory_bytes = 232'448,
          .max_group_size = 1024};
}

}  // namespace ladder::test
