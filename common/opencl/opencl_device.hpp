#pragma once

#include <CL/opencl.hpp>
#include <memory>

#include "common/device.hpp"

namespace ladder::opencl {

std::unique_ptr<Device> open_device(const DeviceInfo& info, const cl::Device& device);

}  // namespace ladder::opencl
