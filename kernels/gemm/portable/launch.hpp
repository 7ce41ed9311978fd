// The host's side of operands.cl.
#pragma once

#include <string>
#include <vector>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

// For a group that declares `local_values` of local memory.
Obstacle static_obstacle(DeviceInfo device, std::size_t group_size, std::size_t local_values,
                         Precision precision);

// The kernel `name` in portable/`name`.cl, for this problem's precision and transposes.
Source portable_source(const std::string& name, const Gemm& gemm, Defines defines = {});

// The values of GEMM_PARAMETERS.
std::vector<Argument> gemm_arguments(const Gemm& gemm, const Operands& operands);

// One work-item for each element of C, in a line.
Grid element_grid(const Gemm& gemm, const DeviceInfo& device);

// C = alpha * (the sum of `count` M by N matrices in `partial_sums`) + beta * C + bias.
Launch finish_sums(const Gemm& gemm, Device& device, const Operands& operands,
                   const Buffer& partial_sums, std::size_t count, bool in_doubles = false);

// Launches a kernel that takes `part_k` after GEMM_PARAMETERS, with a row of `grid` for each part
// of K. If there are several, each writes its bare product to scratch memory for finish_sums():
// as doubles, if the kernel was built with SUMS_IN_DOUBLES.
Prepared split_k(const Gemm& gemm, Device& device, const Operands& operands, const Kernel& kernel,
                 Grid grid, std::size_t part_k, bool in_doubles = false);

}  // namespace ladder::gemm
