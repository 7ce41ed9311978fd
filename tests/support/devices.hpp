#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "common/device.hpp"
#include "kernels/variant.hpp"

namespace ladder::test {

// Each back end's best device, opened once.
const std::vector<Device*>& devices();

// Null if the back end is absent.
Device* device_of(Backend backend);

// Null unless CUDA's device has Hopper's tensor cores.
Device* hopper();

// Prepares the variant, and checks it on the trials as the driver does. Throws on a wrong result.
Counters check(const Variant& variant, const Problem& problem, Device& device,
               const std::vector<Trial>& trials);

using VariantFilter = std::function<bool(const Variant&, const DeviceInfo&)>;

// Expects every variant that can run the problem to pass the trials, on every device. With
// none, the test is reported as skipped.
void expect_all_right(const Problem& problem, const std::vector<Trial>& trials,
                      const VariantFilter& wanted = {});

// For tests with "Simulated" in their name, which also run under Oclgrind: our OpenCL kernels.
inline bool ours_on_opencl(const Variant& variant, const DeviceInfo& device) {
  return device.backend == Backend::opencl && variant.step != baseline_step;
}

}  // namespace ladder::test
