// Keeps the threads of one launch on different CPUs. Left alone, Linux can hold two on one CPU for
// a whole row, which then reads twice as slow, or thirty times if they spin while they wait.
#pragma once

#include <sched.h>

#include <cstddef>
#include <vector>

namespace ladder {

// A share of the process's CPUs for each thread; all of them for each, if there are too few.
std::vector<cpu_set_t> share_out_cpus(std::size_t threads);

// Moves the caller without binding it, since threads that it starts later would inherit a bond.
void move_this_thread(const cpu_set_t& cpus);

// Binds each worker of an OpenMP team to its share, and moves the caller to the first.
void spread_openmp_threads(std::size_t threads);

// Ends their spinning at once. The next team starts new ones, which are not bound.
void stop_openmp_threads();

// Before the first OpenCL call. It leaves alone a user's POCL_AFFINITY, and a confined process.
void ask_pocl_to_bind_its_threads();

}  // namespace ladder
