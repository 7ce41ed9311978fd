#pragma once

#include <map>
#include <memory>

#include "kernels/variant.hpp"

namespace ladder::user {

// Finds out whether a device can launch a kernel. Only the compiler knows the local memory and the
// registers that a user's kernel needs, so this opens the device and compiles it.
class Probe {
 public:
  // A compile error is thrown as a DeviceFault.
  Obstacle obstacle(const Source& source, const Grid& grid, const DeviceInfo& info);

 private:
  const Kernel* compile(const Source& source, const DeviceInfo& info);

  std::map<Backend, std::unique_ptr<Device>> devices_;
  std::map<std::pair<Backend, std::string>, const Kernel*> kernels_;
};

}  // namespace ladder::user
