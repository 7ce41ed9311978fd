#include "common/thread_placement.hpp"

#include <gtest/gtest.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>

namespace ladder {
namespace {

int count_of_own_cpus() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  return CPU_COUNT(&set);
}

TEST(ThreadPlacement, AWorkerGetsItsShareAndTheCallerKeepsEveryCpu) {
  const int cpus = count_of_own_cpus();
  if (cpus < 2) GTEST_SKIP() << "one CPU";
  spread_openmp_threads(2);
  int workers_cpus = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) workers_cpus = count_of_own_cpus();
  EXPECT_EQ(workers_cpus, cpus - cpus / 2);
  EXPECT_EQ(count_of_own_cpus(), cpus);
}

TEST(ThreadPlacement, PoclIsAskedToBindUnlessTheUserHasChosen) {
  if (count_of_own_cpus() < sysconf(_SC_NPROCESSORS_ONLN)) GTEST_SKIP() << "a confined process";
  unsetenv("POCL_AFFINITY");
  setenv("POCL_MAX_PTHREAD_COUNT", "9999", 1);
  ask_pocl_to_bind_its_threads();
  EXPECT_EQ(std::getenv("POCL_AFFINITY"), nullptr);
  unsetenv("POCL_MAX_PTHREAD_COUNT");
  ask_pocl_to_bind_its_threads();
  EXPECT_STREQ(std::getenv("POCL_AFFINITY"), "1");
  setenv("POCL_AFFINITY", "0", 1);
  ask_pocl_to_bind_its_threads();
  EXPECT_STREQ(std::getenv("POCL_AFFINITY"), "0");
}

}  // namespace
}  // namespace ladder
