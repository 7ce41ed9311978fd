#include "kernels/user/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/backends.hpp"
#include "common/errors.hpp"

namespace ladder::user {
namespace {

// NVIDIA's cards have these limits under either API.
Obstacle grid_obstacle(const Grid& grid, const DeviceInfo& device) {
  if (device.compute_capability == 0) return std::nullopt;
  if (grid.group_size[2] > 64) return "the device allows work-groups 64 deep at most";
  if (grid.groups[0] <= INT_MAX && std::max(grid.groups[1], grid.groups[2]) <= Grid::max_height)
    return std::nullopt;
  return fmt::format("the device allows {} by {} by {} groups at most", INT_MAX, Grid::max_height,
                     Grid::max_height);
}

}  // namespace

Obstacle Probe::obstacle(const Source& source, const Grid& grid, const DeviceInfo& info) {
  std::size_t items = 1;
  // Capped far above any device's limit, so that the product cannot overflow.
  for (const std::size_t side : grid.group_size) items *= std::min<std::size_t>(side, 1U << 20);
  if (Obstacle found = group_obstacle(info, items, 0)) return found;
  if (Obstacle found = grid_obstacle(grid, info)) return found;

  const Kernel* kernel = compile(source, info);
  if (kernel == nullptr) return "declares more local memory than the compiler allows";
  if (items > kernel->max_group_size()) {
    return fmt::format("needs work-groups of {}, and as compiled can have {}", items,
                       kernel->max_group_size());
  }
  return group_obstacle(info, items, kernel->local_bytes() + grid.dynamic_local_bytes);
}

// Null if NVIDIA's assembler refuses its local arrays; other compilers leave that to the launch.
const Kernel* Probe::compile(const Source& source, const DeviceInfo& info) {
  const auto [entry, is_new] = kernels_.try_emplace({info.backend, source.text_after("")});
  if (!is_new) return entry->second;
  auto& device = devices_[info.backend];
  if (!device) device = open_device(info);
  try {
    entry->second = &device->compile(source);
  } catch (const DeviceFault& fault) {
    if (std::string_view(fault.what()).find("too much shared data") == std::string_view::npos)
      throw;
  }
  return entry->second;
}

}  // namespace ladder::user
