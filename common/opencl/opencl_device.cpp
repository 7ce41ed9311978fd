#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <map>

#include "common/arithmetic.hpp"
#include "common/backends.hpp"
#include "common/embedded.hpp"
#include "common/errors.hpp"
#include "common/opencl/opencl.hpp"
#include "common/opencl/opencl_kernel.hpp"
#include "common/portable/gated_device.hpp"

namespace ladder::opencl {
namespace {

std::shared_ptr<void> own(cl_mem memory, std::shared_ptr<void> parent = nullptr) {
  return {memory, [parent = std::move(parent)](cl_mem owned) { clReleaseMemObject(owned); }};
}

class OpenClDevice final : public GatedDevice {
 public:
  OpenClDevice(DeviceInfo info, const cl::Device& device) : GatedDevice(std::move(info)) {
    cl_int status = CL_SUCCESS;
    context_ = cl::Context(device, nullptr, nullptr, nullptr, &status);
    check(status, "creating a context");
    queue_ = cl::CommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "creating a queue");
  }

  cl_command_queue queue() const { return queue_.get(); }

  std::size_t available_bytes() const override { return info().memory_bytes - allocated_bytes(); }

  Buffer slice(const Buffer& whole, std::size_t offset, std::size_t bytes) override {
    const cl_buffer_region region{offset, bytes};
    cl_int status = CL_SUCCESS;
    cl_mem part =
        clCreateSubBuffer(memory_of(whole), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "creating a sub-buffer");
    return {own(part, whole.handle), bytes};
  }

  void upload(const Buffer& to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    check(clEnqueueWriteBuffer(queue(), memory_of(to), CL_TRUE, 0, from.size(), from.data(), 0,
                               nullptr, nullptr),
          "uploading");
    finish();  // a blocking write only promises that the source has been read
  }

  void download(std::span<std::byte> to, const Buffer& from) override {
    if (to.empty()) return;
    check(clEnqueueReadBuffer(queue(), memory_of(from), CL_TRUE, 0, to.size(), to.data(), 0,
                              nullptr, nullptr),
          "downloading");
  }

  void fill(const Buffer& buffer, std::byte value) override {
    if (buffer.bytes == 0) return;
    // NVIDIA's driver fills with 32-bit arithmetic, and reports no error when that overflows.
    if (buffer.bytes >= 1U << 31) return fill_with_kernel(buffer, value);
    check(clEnqueueFillBuffer(queue(), memory_of(buffer), &value, 1, 0, buffer.bytes, 0, nullptr,
                              nullptr),
          "filling a buffer");
  }

  void finish() override { check(queue_.finish(), "running queued work"); }

  // OpenCL has no word for pinned memory, but drivers pin a mapped buffer that they put on the
  // host.
  HostArray allocate_pinned(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer(context_, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    check(status, "allocating pinned memory");
    void* address = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                            nullptr, nullptr, &status);
    check(status, "mapping pinned memory");
    const auto unmap = [queue = queue_, buffer](void* mapped) {
      queue.enqueueUnmapMemObject(buffer, mapped);
      queue.finish();
    };
    return {{address, unmap}, bytes};
  }

  Wait start_upload(const Buffer& to, std::size_t offset,
                    std::span<const std::byte> from) override {
    cl::Event copied;
    check(clEnqueueWriteBuffer(queue(), memory_of(to), CL_FALSE, offset, from.size(), from.data(),
                               0, nullptr, &copied()),
          "queueing an upload");
    return submit(copied);
  }

  Wait start_download(std::span<std::byte> to, const Buffer& from, std::size_t offset) override {
    cl::Event copied;
    check(clEnqueueReadBuffer(queue(), memory_of(from), CL_FALSE, offset, to.size(), to.data(), 0,
                              nullptr, &copied()),
          "queueing a download");
    return submit(copied);
  }

 private:
  void fill_with_kernel(const Buffer& buffer, std::byte value) {
    constexpr std::size_t run = 64;
    compile({.text = embedded_source("common/opencl/fill.cl"),
             .entry = "fill",
             .defines = {{"RUN", run}}})
        .bind(line_of(ceil_div(buffer.bytes, run), info()),
              {buffer, std::uint64_t{buffer.bytes}, value})();
  }

  Wait submit(const cl::Event& copied) const {
    check(queue_.flush(), "flushing the queue");
    return [copied] { check(copied.wait(), "copying"); };
  }

  std::shared_ptr<void> allocate_handle(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    check(status, "allocating");
    return own(memory);
  }

  std::unique_ptr<Kernel> build(const Source& source) override {
    return build_kernel(source, queue_);
  }

  // Markers, because a library's own event may cover only the last of its kernels.
  void submit_between_marks(const Launch& launch) override {
    check(queue_.enqueueMarkerWithWaitList(nullptr, &start_), "queueing a marker");
    launch();
    check(queue_.enqueueMarkerWithWaitList(nullptr, &stop_), "queueing a marker");
    check(queue_.flush(), "flushing the queue");
  }

  double seconds_between_marks() override {
    finish();
    const auto nanoseconds = [](const cl::Event& marker) {
      cl_ulong time = 0;
      check(marker.getProfilingInfo(CL_PROFILING_COMMAND_END, &time), "reading the clock");
      return time;
    };
    return 1e-9 * static_cast<double>(nanoseconds(stop_) - nanoseconds(start_));
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Event start_;
  cl::Event stop_;
};

// By index, "platform.device".
std::map<std::string, cl::Device> find_devices() {
  std::vector<cl::Platform> platforms;
  if (cl::Platform::get(&platforms) != CL_SUCCESS) throw DeviceFault("no OpenCL platform found");
  std::map<std::string, cl::Device> found;
  for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
    std::vector<cl::Device> devices;
    platforms[platform].getDevices(CL_DEVICE_TYPE_ALL, &devices);  // fails if it has none
    for (std::size_t device = 0; device < devices.size(); ++device) {
      found.emplace(fmt::format("{}.{}", platform, device), devices[device]);
    }
  }
  return found;
}

int compute_capability(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") ==
      std::string::npos) {
    return 0;
  }
  return static_cast<int>(10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                          device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
}

DeviceInfo describe(const std::string& index, const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {.backend = Backend::opencl,
          .index = index,
          .name = device.getInfo<CL_DEVICE_NAME>(),
          .platform = platform.getInfo<CL_PLATFORM_NAME>(),
          .driver = device.getInfo<CL_DRIVER_VERSION>(),
          .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
          .has_f64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          .compute_capability = compute_capability(device),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .vector_bytes = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() * sizeof(float),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
          .local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .max_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                     device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0))};
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const auto& [index, device] : find_devices()) devices.push_back(describe(index, device));
  return devices;
}

const bool registered = add_backend(Backend::opencl, {list_devices, [](const DeviceInfo& info) {
                                                        return std::make_unique<OpenClDevice>(
                                                            info, find_devices().at(info.index));
                                                      }});

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw DeviceFault(fmt::format("OpenCL error {} {}", status, action));
}

cl_command_queue queue_of(const Device& device) {
  return dynamic_cast<const OpenClDevice&>(device).queue();
}

}  // namespace ladder::opencl
