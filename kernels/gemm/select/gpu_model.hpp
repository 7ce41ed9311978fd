// How long a plan should take on a GPU with a cold cache, in microseconds. Every GPU gets Hopper's
// constants, with its own count of compute units: they serve only to rank plans.
#pragma once

#include "kernels/gemm/plan.hpp"

namespace ladder::gemm {

double time_of(const PipelinedPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const SkinnyPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const SmallKPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const DirectPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const MmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const TiledDmmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const WgmmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const TensorPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const OzakiPlan& plan, const Descriptor& gemm, const DeviceInfo& device);
double time_of(const FusedPlan& plan, const Descriptor& gemm, const DeviceInfo& device);

// A cluster stays within one group of multiprocessors, so the larger ones leave some idle.
std::size_t usable_units(const DeviceInfo& device, std::size_t cluster);

}  // namespace ladder::gemm
