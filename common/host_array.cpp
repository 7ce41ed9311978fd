#include "common/host_array.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <new>
#include <string>

namespace ladder {
namespace {

constexpr std::align_val_t cache_line{cache_line_bytes};

std::size_t unused_system_bytes() {
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    std::size_t kibibytes = 0;
    if (word == "MemAvailable:" && meminfo >> kibibytes) return kibibytes * 1024;
  }
  return std::numeric_limits<std::size_t>::max();
}

}  // namespace

HostArray::HostArray(std::size_t bytes)
    : data_(operator new(bytes, cache_line), [](void* data) { operator delete(data, cache_line); }),
      bytes_(bytes) {}

std::size_t available_host_bytes() {
  // In a container, /proc/meminfo describes the whole machine.
  std::size_t container_limit = 0;
  const bool limited = !(std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit).fail();
  return limited ? std::min(container_limit, unused_system_bytes()) : unused_system_bytes();
}

}  // namespace ladder
