#include "common/thread_placement.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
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

void bind_this_thread(const cpu_set_t& cpus) { sched_setaffinity(0, sizeof cpus, &cpus); }

}  // namespace

std::vector<cpu_set_t> share_out_cpus(std::size_t threads) {
  const std::vector<int> cpus = allowed_cpus();
  std::vector<cpu_set_t> shares(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    for (std::size_t i = 0; i < cpus.size(); ++i) {
      if (threads > cpus.size() || i * threads / cpus.size() == thread)
        CPU_SET(cpus[i], &shares[thread]);
    }
  }
  return shares;
}

void move_this_thread(const cpu_set_t& cpus) {
  const cpu_set_t all = share_out_cpus(1)[0];
  bind_this_thread(cpus);
  bind_this_thread(all);
}

void spread_openmp_threads(std::size_t threads) {
  const std::vector<cpu_set_t> shares = share_out_cpus(threads);
#pragma omp parallel num_threads(threads)
  if (omp_get_thread_num() > 0) bind_this_thread(shares[omp_get_thread_num()]);
  move_this_thread(shares[0]);
}

void stop_openmp_threads() { omp_pause_resource_all(omp_pause_soft); }

void ask_pocl_to_bind_its_threads() {
  // PoCL binds its nth thread to CPU n, whether or not the process was given that CPU; and
  // aborts if there is none.
  const long cpus = std::ssize(allowed_cpus());
  for (const char* count : {"POCL_MAX_PTHREAD_COUNT", "POCL_PTHREAD_MIN_THREADS",
                            "POCL_CPU_MAX_CU_COUNT", "POCL_CPU_MIN_CU_COUNT"}) {
    const char* value = std::getenv(count);
    if (value != nullptr && std::strtol(value, nullptr, 10) > cpus) return;
  }
  if (cpus == sysconf(_SC_NPROCESSORS_ONLN)) setenv("POCL_AFFINITY", "1", 0);
}

}  // namespace ladder
