#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>

#include "common/cuda/cuda.hpp"
#include "common/embedded.hpp"
#include "common/errors.hpp"

namespace ladder::cuda {
namespace {

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw DeviceFault(nvrtcGetErrorString(status));
}

std::string build_log(nvrtcProgram program) {
  std::size_t size = 0;
  check_nvrtc(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, '\0');
  check_nvrtc(nvrtcGetProgramLog(program, log.data()));
  log.pop_back();
  return log;
}

}  // namespace

bool can_compile_for(int compute_capability) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> supported(count);
  check_nvrtc(nvrtcGetSupportedArchs(supported.data()));
  return std::ranges::binary_search(supported, compute_capability);
}

std::vector<char> compile_to_cubin(const Source& source, int compute_capability) {
  const std::string text = source.text_after(embedded_source("common/cuda/prelude.cuh"));
  nvrtcProgram program = nullptr;
  check_nvrtc(
      nvrtcCreateProgram(&program, text.c_str(), source.entry.c_str(), 0, nullptr, nullptr));
  const std::shared_ptr<void> destroy(program,
                                      [](nvrtcProgram done) { nvrtcDestroyProgram(&done); });

  // The suffix unlocks Hopper's own instructions, wgmma among them.
  const std::string architecture =
      fmt::format("-arch=sm_{}{}", compute_capability, compute_capability == 90 ? "a" : "");
  std::vector options{architecture.c_str(), "-std=c++20", "-default-device", "-lineinfo"};
  if (source.fast_math) options.push_back("-use_fast_math");
  if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    throw DeviceFault(fmt::format("{} did not compile:\n{}", source.entry, build_log(program)));
  }

  std::size_t size = 0;
  check_nvrtc(nvrtcGetCUBINSize(program, &size));
  std::vector<char> cubin(size);
  check_nvrtc(nvrtcGetCUBIN(program, cubin.data()));
  return cubin;
}

}  // namespace ladder::cuda
