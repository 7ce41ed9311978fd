// Measured times of rival plans, and their file.
#pragma once

#include <string>
#include <vector>

#include "kernels/gemm/select/select.hpp"

namespace ladder::gemm {

struct Timing {
  Plan plan;
  double microseconds = 0;
};

// The plans that one rung could run on one problem.
struct Contest {
  Descriptor gemm;
  std::vector<Timing> timings;
};

struct Timings {
  DeviceInfo device;
  std::vector<Contest> contests;
};

// The kinds of plans that compete in a precision.
std::vector<Math> maths_of(Precision precision, const DeviceInfo& device);

// Times each kernel's likeliest plans on those seeds' sweeps, whose problems take the precisions in
// turn.
Timings time_plans(const DeviceInfo& info, const std::vector<Precision>& precisions,
                   const std::vector<std::uint32_t>& seeds);

void print_timings(const Timings& timings);
// Without the plans that the selector does not offer here, such as those of another instruction
// set.
Timings read_timings(const std::string& path);

}  // namespace ladder::gemm
