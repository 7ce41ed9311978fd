#include "kernels/openblas.hpp"

#include <cblas.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <hwy/targets.h>
#include <strings.h>

#include <algorithm>

#include "common/thread_placement.hpp"

namespace ladder {
namespace {

bool core_is_one_of(std::initializer_list<const char*> cores) {
  return std::ranges::any_of(
      cores, [](const char* core) { return strcasecmp(core, openblas_get_corename()) == 0; });
}

// The widest vector extension that the CPU has and the library's kernels leave unused.
std::optional<std::string> unused_extension() {
  const bool uses_avx512 = core_is_one_of({"SkylakeX", "Cooperlake", "SapphireRapids"});
  const bool uses_avx2 = uses_avx512 || core_is_one_of({"Haswell", "Zen", "Excavator"});
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0 && !uses_avx512) return "AVX-512";
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0 && !uses_avx2) return "AVX2";
  return std::nullopt;
}

// As our own workers are, or one may share the caller's CPU and halve the library's speed.
void bind_pool(std::size_t threads) {
  // Looked up, because the OpenMP build lacks it and either may be the one installed.
  using SetAffinity = int (*)(int worker, std::size_t bytes, cpu_set_t* cpus);
  const auto set_affinity =
      reinterpret_cast<SetAffinity>(dlsym(RTLD_DEFAULT, "openblas_setaffinity"));
  std::vector<cpu_set_t> shares = share_out_cpus(threads);
  for (int worker = 0; set_affinity != nullptr && worker + 1 < openblas_get_num_threads();
       ++worker) {
    set_affinity(worker, sizeof(cpu_set_t), &shares[worker + 1]);
  }
}

}  // namespace

bool openblas_shares_our_threads() { return openblas_get_parallel() == OPENBLAS_OPENMP; }

Prepared prepare_openblas(const DeviceInfo& device, Launch launch) {
  constexpr double spin_seconds = 0.04;  // for each pool's threads to stop competing
  openblas_set_num_threads(static_cast<int>(device.compute_units));
  const bool own_pool = !openblas_shares_our_threads() && device.compute_units > 1;
  if (own_pool) bind_pool(device.compute_units);
  return {.launch = std::move(launch), .idle_seconds = own_pool ? spin_seconds : 0};
}

Context describe_openblas(const DeviceInfo& device) {
  openblas_set_num_threads(static_cast<int>(device.compute_units));
  const auto threads = static_cast<std::size_t>(openblas_get_num_threads());
  Context context{{"openblas_version", openblas_get_config()},
                  {"openblas_core", openblas_get_corename()},
                  {"openblas_threads", std::to_string(threads)}};
  if (const auto extension = unused_extension()) {
    context["warning_openblas_core"] =
        fmt::format("The CPU baseline is weakened: OpenBLAS runs its {} kernels on a CPU with {}.",
                    openblas_get_corename(), *extension);
  }
  if (threads < device.compute_units) {
    context["warning_openblas_threads"] =
        fmt::format("The CPU baseline is weakened: OpenBLAS runs {} threads, and our kernels {}.",
                    threads, device.compute_units);
  }
  return context;
}

}  // namespace ladder
