#include "kernels/library/preload/serve.hpp"

#include <dlfcn.h>

#include <array>
#include <atomic>

#include "kernels/library/preload/once.hpp"
#include "kernels/library/preload/settings.hpp"

namespace ladder::preload {
namespace {

// It is opened at the first GEMM. So a process that has none never loads it, and OpenMP reads its
// variables only after a program such as Python has set them.
struct Library {
  decltype(&kernel_ladder_cpu_gemm) cpu_gemm;
  decltype(&kernel_ladder_cuda_gemm) cuda_gemm;
  decltype(&kernel_ladder_use_plans) use_plans;
  decltype(&kernel_ladder_last_error) last_error;
  bool splits_f32;
  bool splits_f64;
};

std::nullopt_t give_up(const std::string& reason) {
  complain(reason + ", so the vendor's library does the work");
  return std::nullopt;
}

std::optional<Library> open_library() {
  const auto& [math, plans, record] = settings();
  if (math == "vendor") return std::nullopt;
  if (!math.empty() && math != "split" && math != "ieee")
    return give_up("KERNEL_LADDER_MATH is '" + math + "', and not split, ieee or vendor");
  void* opened = dlopen(LADDER_LIBRARY_NAME, RTLD_NOW);
  if (opened == nullptr) return give_up(dlerror());

  Library library{.splits_f32 = math != "ieee", .splits_f64 = math == "split"};
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(opened, name));
  };
  find(library.cpu_gemm, "kernel_ladder_cpu_gemm");
  find(library.cuda_gemm, "kernel_ladder_cuda_gemm");
  find(library.use_plans, "kernel_ladder_use_plans");
  find(library.last_error, "kernel_ladder_last_error");
  if (!plans.empty() && library.use_plans(plans.c_str()) != KERNEL_LADDER_OK)
    return give_up(library.last_error());
  return library;
}

}  // namespace

bool serve(const Request& request) {
  static constinit std::array<std::atomic_flag, 2> failures{};
  std::atomic_flag& has_failed = failures[request.on_cuda ? 1 : 0];
  if (!request.may_serve || has_failed.test()) return false;
  const std::optional<Library>& library = once([] { return open_library(); });
  if (!library) return false;

  kernel_ladder_gemm gemm = request.gemm;
  const bool splits = gemm.type == KERNEL_LADDER_F64 ? library->splits_f64 : library->splits_f32;
  gemm.math = splits ? KERNEL_LADDER_SPLIT : KERNEL_LADDER_IEEE;
  gemm.flags = KERNEL_LADDER_ONLY_IF_FASTER | KERNEL_LADDER_MAY_ALLOCATE;
  const kernel_ladder_status status =
      request.on_cuda
          ? library->cuda_gemm(&gemm, request.stream, request.workspace, request.workspace_bytes)
          : library->cpu_gemm(&gemm, request.threads);
  if (status == KERNEL_LADDER_FAILED && !has_failed.test_and_set()) give_up(library->last_error());
  return status == KERNEL_LADDER_OK;
}

}  // namespace ladder::preload
