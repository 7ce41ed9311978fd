// The OpenCL baseline, with the parameters that CLBlast ships.
#include "kernels/gemm/opencl/clblast.hpp"

#include <algorithm>
#include <cmath>

#include "common/arithmetic.hpp"
#include "common/opencl/opencl.hpp"
#include "kernels/gemm/opencl/clblast_override.hpp"
#include "kernels/gemm/portable/launch.hpp"
#include "kernels/opencl/clblast.hpp"

namespace ladder::gemm {
namespace {

template <class Real>
Launch multiply(const Gemm& gemm, Device& device, const Operands& operands, double beta) {
  using clblast::Transpose;
  constexpr auto layout = clblast::Layout::kRowMajor;
  const Transpose a_form = gemm.trans_a ? Transpose::kYes : Transpose::kNo;
  const Transpose b_form = gemm.trans_b ? Transpose::kYes : Transpose::kNo;
  cl_command_queue queue = opencl::queue_of(device);

  // Given none, it would allocate its scratch space inside every timed call.
  std::size_t scratch_bytes = 0;
  check_clblast(clblast::GemmTempBufferSize<Real>(layout, a_form, b_form, gemm.m, gemm.n, gemm.k, 0,
                                                  gemm.a_stride(), 0, gemm.b_stride(), 0, gemm.n,
                                                  &queue, scratch_bytes));
  const Buffer scratch = scratch_bytes > 0 ? device.allocate(scratch_bytes) : Buffer{};

  return [=]() mutable {
    using opencl::memory_of;
    check_clblast(clblast::Gemm<Real>(
        layout, a_form, b_form, gemm.m, gemm.n, gemm.k, static_cast<Real>(gemm.alpha),
        memory_of(operands.inputs[0]), 0, gemm.a_stride(), memory_of(operands.inputs[1]), 0,
        gemm.b_stride(), static_cast<Real>(beta), memory_of(operands.output), 0, gemm.n, &queue,
        nullptr, memory_of(scratch)));
  };
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  ClblastOverride::restore_shipped();
  return {in_sequence({ClblastOverride::restore_shipped, clblast_gemm(gemm, device, operands)}),
          "as shipped, not tuned here"};
}

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device) {
  if (!clblast_obstacle(gemm, true)) return {};  // asking the library takes most of a millisecond
  const std::size_t least_side =
      parameters_in_force(device, "GemmRoutine", gemm.precision).at("XGEMM_MIN_INDIRECT_SIZE");
  return clblast_obstacle(gemm, gemm.flops() / 2 >= std::pow(least_side, 3));
}

const bool registered = add_variant(make_variant<Gemm>({.name = "clblast",
                                                        .idea = "CLBlast's GEMM as shipped",
                                                        .step = baseline_step,
                                                        .backends = {Backend::opencl},
                                                        .pace = share_of_peak(0.05),
                                                        .describe = describe_clblast},
                                                       prepare, obstacle));

}  // namespace

Launch clblast_gemm(const Gemm& gemm, Device& device, const Operands& operands) {
  Launch launch = with_real(gemm.precision, [&]<class Real>() {
    return multiply<Real>(gemm, device, operands, gemm.bias ? 1 : gemm.beta);
  });
  // BLAS has no bias. A sum of no parts leaves beta * C + bias in C, for the library to add to.
  if (gemm.bias) launch = in_sequence({finish_sums(gemm, device, operands, {}, 0), launch});
  return launch;
}

Obstacle clblast_obstacle(const Gemm& gemm, bool main_kernel) {
  if (gemm.k == 0) return "CLBlast refuses K = 0";
  if (!main_kernel) {
    return clblast_index_obstacle(std::max({gemm.m * gemm.k, gemm.k * gemm.n, gemm.m * gemm.n}));
  }
  // It may copy all three matrices into one buffer, each padded to whole tiles.
  constexpr std::size_t largest_tile = 128;
  const std::size_t m = round_up(gemm.m, largest_tile);
  const std::size_t n = round_up(gemm.n, largest_tile);
  const std::size_t k = round_up(gemm.k, largest_tile);
  return clblast_index_obstacle(m * k + k * n + m * n);
}

}  // namespace ladder::gemm
