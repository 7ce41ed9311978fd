// What code that calls an OpenCL library needs from the back end.
#pragma once

#include <CL/cl.h>

#include <string_view>

#include "common/device.hpp"

namespace ladder::opencl {

// Throws DeviceFault unless the status is CL_SUCCESS.
void check(cl_int status, std::string_view action);

cl_device_id id_of(const DeviceInfo& device);

cl_command_queue queue_of(const Device& device);

inline cl_mem memory_of(const Buffer& buffer) { return static_cast<cl_mem>(buffer.handle.get()); }

}  // namespace ladder::opencl
