#include "common/thread_placement.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <span>
#include <vector>

namespace ladder {
namespace {

std::vector<int> allowed_cpus() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

void bind_this_thread(std::span<const int> cpus) {
  cpu_set_t set{};
  for (const int cpu : cpus) CPU_SET(cpu, &set);
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace

void spread_openmp_threads(std::size_t threads) {
  const std::vector<int> cpus = allowed_cpus();
  if (threads > cpus.size()) return;
#pragma omp parallel num_threads(threads)
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const std::size_t first = thread * cpus.size() / threads;
    const std::size_t end = (thread + 1) * cpus.size() / threads;
    bind_this_thread(std::span(cpus).subspan(first, end - first));
  }
  bind_this_thread(cpus);
}

void ask_pocl_to_bind_its_threads() {
  // PoCL binds its nth thread to CPU n, whether or not the process was given that CPU.
  if (std::ssize(allowed_cpus()) == sysconf(_SC_NPROCESSORS_ONLN)) setenv("POCL_AFFINITY", "1", 0);
}

}  // namespace ladder
