// Preloaded, this makes every OpenCL device report the version in DEVICE_VERSION.
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  const char* version = std::getenv("DEVICE_VERSION");
  if (name != CL_DEVICE_VERSION || version == nullptr) {
    const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, __func__));
    return real(device, name, room, value, size);
  }
  if (value != nullptr) std::strncpy(static_cast<char*>(value), version, room);
  if (size != nullptr) *size = std::strlen(version) + 1;
  return CL_SUCCESS;
}
