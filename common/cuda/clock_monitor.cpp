// NVML comes with the driver, so it is loaded at run time: the program must start without one.
#include "common/cuda/clock_monitor.hpp"

#include <dlfcn.h>

#include <array>

#include "common/cuda/cuda.hpp"

namespace ladder::cuda {
namespace {

// The power cap, the hardware's slowdown, the two thermal ones, and the power brake.
constexpr unsigned long long slowdown_reasons = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
constexpr int multiprocessor_clock = 1;

template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

std::optional<ClockState> read_clock_state(int device_index) {
  static const bool started = call_nvml("nvmlInit_v2");
  // The two libraries number devices differently.
  std::array<char, 32> bus{};
  check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), device_index), "finding the device's bus");
  void* device = nullptr;
  unsigned megahertz = 0;
  unsigned long long reasons = 0;
  if (started && call_nvml("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &device) &&
      call_nvml("nvmlDeviceGetClockInfo", device, multiprocessor_clock, &megahertz) &&
      call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons)) {
    return ClockState{1e6 * megahertz, (reasons & slowdown_reasons) != 0};
  }
  return std::nullopt;
}

}  // namespace ladder::cuda
