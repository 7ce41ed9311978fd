// The OpenCL baseline, with the parameters that CLBlast ships.
#include "kernels/opencl/clblast.hpp"

#include "common/opencl/opencl.hpp"
#include "kernels/transpose/problem.hpp"

namespace ladder::transpose {
namespace {

template <class Real>
Launch omatcopy(const Transpose& problem, const Device& device, const Operands& operands) {
  return [=, queue = opencl::queue_of(device)]() mutable {
    check_clblast(clblast::Omatcopy<Real>(
        clblast::Layout::kRowMajor, clblast::Transpose::kYes, problem.rows, problem.columns, 1,
        opencl::memory_of(operands.inputs[0]), 0, problem.columns,
        opencl::memory_of(operands.output), 0, problem.rows, &queue));
  };
}

Prepared prepare(const Transpose& problem, Device& device, const Operands& operands) {
  return with_real(problem.precision, [&]<class Real>() {
    return Prepared{omatcopy<Real>(problem, device, operands), "as shipped, not tuned here"};
  });
}

Obstacle obstacle(const Transpose& problem, const DeviceInfo& /*device*/) {
  return clblast_index_obstacle(problem.rows * problem.columns);
}

const bool registered =
    add_variant(make_variant<Transpose>({.name = "clblast",
                                         .idea = "CLBlast's Omatcopy as shipped",
                                         .step = baseline_step,
                                         .backends = {Backend::opencl},
                                         .describe = describe_clblast},
                                        prepare, obstacle));

}  // namespace
}  // namespace ladder::transpose
