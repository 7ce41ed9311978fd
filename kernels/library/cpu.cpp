// kernel_ladder_cpu_gemm.
#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "common/cpu/host.hpp"
#include "kernels/gemm/cpu/team.hpp"
#include "kernels/library/choice.hpp"
#include "kernels/library/memo.hpp"
#include "kernels/library/per_thread.hpp"
#include "kernels/library/status.hpp"

namespace ladder::library {
namespace {

// Linux's flag for a process that has started no program since its fork: see proc_pid_stat(5).
bool forked_before_loading() noexcept {
  constexpr unsigned fork_no_exec = 0x40;
  std::array<char, 256> line{};
  const int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
  const bool was_read = read(file, line.data(), line.size() - 1) > 0;
  close(file);
  // The flags are the seventh field after the name, which may hold anything.
  const char* field = was_read ? std::strrchr(line.data(), ')') : nullptr;
  for (int i = 0; i < 7 && field != nullptr; ++i) field = std::strchr(field + 1, ' ');
  return field != nullptr && (std::strtoul(field, nullptr, 10) & fork_no_exec) != 0;
}

// OpenMP's threads do not survive a fork, and it would wait for them for ever.
bool is_forked = forked_before_loading();
[[maybe_unused]] const int watching = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

std::size_t allowed_threads(std::size_t asked) {
  if (asked == 1 || is_forked || omp_in_parallel() != 0) return 1;
  const std::size_t most = std::min(omp_get_max_threads(), omp_get_thread_limit());
  return asked == 0 ? most : std::min(asked, most);
}

template <class T>
struct Ready {
  gemm::cpu::Team<T> team;
  gemm::cpu::Product<T> first;  // but for its addresses, alpha and beta
  std::string label;
};

template <class T>
Ready<T> prepare(const Signature& signature) {
  // Only stored plans go by the processor's name, which is slow to find.
  DeviceInfo host = signature.stored_plans != nullptr ? describe_host() : DeviceInfo();
  host.compute_units = signature.budget;
  const gemm::Descriptor gemm = signature.descriptor();
  const auto plan = std::get<gemm::cpu::Plan>(ranked_plans(signature, host).at(0));
  return {{gemm, plan}, gemm::cpu::Batch<T>(gemm, {}, {}, {}, {}).first, plan.label()};
}

template <class T>
void multiply(const Call& call) {
  struct Kept {
    Memo<Ready<T>> memo;
    HostArray workspace;
  };
  auto& [memo, workspace] = per_thread<Kept>();
  const Ready<T>& ready = memo.get(call.signature, prepare<T>);
  if (workspace.bytes() < ready.team.workspace_bytes())
    workspace = HostArray(ready.team.workspace_bytes());

  gemm::cpu::Product<T> product = ready.first;
  product.a.data = static_cast<const T*>(call.addresses[matrix_a]);
  product.b.data = static_cast<const T*>(call.addresses[matrix_b]);
  product.c.data = static_cast<T*>(const_cast<void*>(call.addresses[matrix_c]));
  product.bias.data = static_cast<const T*>(call.addresses[matrix_bias]);
  product.alpha = static_cast<T>(call.alpha);
  product.beta = static_cast<T>(call.beta);
  note_plan(ready.label);
  ready.team.run(product, workspace.template as<T>().data(), call.signature.budget);
}

// Where OpenBLAS was measured to be.
bool blas_is_faster(const Signature& gemm) {
  // With AVX-512 it has kernels for small matrices, where ours turn a narrow C round in a second
  // pass.
  if (gemm.trans_a && gemm.n <= 8 && gemm.k <= 16 && gemm.m >= 256)
    return gemm::cpu::best_simd<float>().geometry.lanes == 16;
  // Ours read B in place for so few rows, which is slow from memory if its rows are whole pages.
  // With more threads BLAS gains nothing there.
  const std::size_t row_bytes = gemm.n * element_bytes(gemm.precision);
  return gemm.budget == 1 && gemm.m >= 8 && gemm.m <= 12 && !gemm.trans_b &&
         row_bytes % 4096 == 0 && gemm.k * row_bytes > 4U << 20;
}

}  // namespace
}  // namespace ladder::library

kernel_ladder_status kernel_ladder_cpu_gemm(const kernel_ladder_gemm* gemm, size_t threads) try {
  using namespace ladder::library;
  Call call(gemm);
  if (call.is_idle) return KERNEL_LADDER_OK;
  call.signature.budget = allowed_threads(threads);
  if ((gemm->flags & KERNEL_LADDER_ONLY_IF_FASTER) != 0 && blas_is_faster(call.signature))
    return KERNEL_LADDER_DECLINED;
  with_real(call.signature.precision, [&]<class T>() { multiply<T>(call); });
  return KERNEL_LADDER_OK;
} catch (const std::exception&) {
  return ladder::library::failure();
}
