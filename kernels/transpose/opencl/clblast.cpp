// The OpenCL baseline, with the parameters that CLBlast ships.
#include <clblast.h>

#include <cstdint>
#include <limits>

#include "common/opencl/opencl.hpp"
#include "kernels/transpose/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::transpose {
namespace {

template <class Real>
Launch omatcopy(const Transpose& problem, const Device& device, const Operands& operands) {
  return [=, queue = opencl::queue_of(device)]() mutable {
    const clblast::StatusCode status = clblast::Omatcopy<Real>(
        clblast::Layout::kRowMajor, clblast::Transpose::kYes, problem.rows, problem.columns, 1,
        opencl::memory_of(operands.inputs[0]), 0, problem.columns,
        opencl::memory_of(operands.output), 0, problem.rows, &queue);
    opencl::check(static_cast<cl_int>(status), "in CLBlast's Omatcopy");
  };
}

Prepared prepare(const Transpose& problem, Device& device, const Operands& operands) {
  return with_real(problem.precision, [&]<class Real>() {
    return Prepared{omatcopy<Real>(problem, device, operands), "as shipped, not tuned here"};
  });
}

Obstacle obstacle(const Transpose& problem, const DeviceInfo& /*device*/) {
  if (problem.rows * problem.columns <= std::numeric_limits<std::int32_t>::max()) return {};
  return "CLBlast's indices have 31 bits";
}

Context describe(const DeviceInfo& /*device*/) {
  return {{"clblast_version", LADDER_CLBLAST_VERSION}};
}

const bool registered =
    add_variant(make_variant<Transpose>({.name = "clblast",
                                         .idea = "CLBlast's Omatcopy as shipped",
                                         .step = baseline_step,
                                         .backends = {Backend::opencl},
                                         .describe = describe},
                                        prepare, obstacle));

}  // namespace
}  // namespace ladder::transpose
