#include <fmt/format.h>

#include <map>

#include "common/errors.hpp"
#include "common/opencl/opencl.hpp"

namespace ladder::opencl {
namespace {

// OpenCL has no words for its statuses. These are the ones that a shape or a kernel can cause.
std::string_view meaning(cl_int status) {
  static const std::map<cl_int, std::string_view> known{
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, ": out of device memory"},
      {CL_OUT_OF_RESOURCES, ": out of registers or memory, or a kernel made a bad access"},
      {CL_OUT_OF_HOST_MEMORY, ": out of host memory"},
      {CL_INVALID_COMMAND_QUEUE, ": the queue is lost, as it is after a kernel's bad access"},
      {CL_INVALID_KERNEL_NAME, ": the program has no such kernel"},
      {CL_INVALID_WORK_GROUP_SIZE, ": the kernel cannot run in work-groups of that shape"},
      {CL_INVALID_WORK_ITEM_SIZE, ": a side of the work-group is too long for the device"},
      {CL_INVALID_BUFFER_SIZE, ": too large for one buffer"},
      {CL_INVALID_GLOBAL_WORK_SIZE, ": too many work-items for the device"}};
  return known.contains(status) ? known.at(status) : "";
}

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  throw DeviceFault(fmt::format("OpenCL error {} {}{}", status, action, meaning(status)));
}

}  // namespace ladder::opencl
