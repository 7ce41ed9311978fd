// What the OpenBLAS baselines share.
#pragma once

#include "kernels/variant.hpp"

namespace ladder {

// Gives the library the device's thread count.
Prepared prepare_openblas(const DeviceInfo& device, Launch launch);

// True for its OpenMP build. The pthread build keeps a pool of its own, which fights ours.
bool openblas_shares_our_threads();

// Its version, core and threads, and a warning if that core is narrower than the CPU.
Context describe_openblas(const DeviceInfo& device);

// After a call of the library. Left alone, its own workers spin for over a tenth of a second.
void stop_openblas_pool();

}  // namespace ladder
