#include "kernels/gemm/tensor/mma.hpp"

#include <algorithm>

#include "kernels/gemm/portable/thin.hpp"
#include "kernels/gemm/tensor/instructions.hpp"
#include "kernels/gemm/tensor/pipeline.hpp"

namespace ladder::gemm {
namespace {

Variant mma_rung(std::string name, Backend backend) {
  return make_variant<Gemm>({.name = std::move(name),
                             .idea = "three TF32 products on the tensor cores, split in registers",
                             .step = 70,
                             .backends = {backend},
                             .precisions = {Precision::f32},
                             .arithmetic = Arithmetic::emulated},
                            prepare_mma_or_fma, [](const Gemm& /*gemm*/, const DeviceInfo& device) {
                              return mma_obstacle(device);
                            });
}

Prepared unsplit(Prepared prepared) {
  prepared.counters = [] { return Counters{{"fallback", 1}}; };
  return prepared;
}

// OpenCL cannot reach wgmma, so there this rung is the top of the ladder.
const bool registered =
    add_variant(mma_rung("mma", Backend::cuda)) && add_variant(mma_rung("split", Backend::opencl));

}  // namespace

Prepared prepare_plan(const Gemm& gemm, Device& device, const Operands& operands,
                      const MmaPlan& plan) {
  Pipeline pipeline(gemm, device, operands, plan.slices);
  const std::size_t pass_rows = plan.warp_m % 32 == 0 ? 32 : 16;
  const std::size_t staged_sums =
      plan.warps_k * plan.warps_m * pass_rows * (plan.warps_n * plan.warp_n + 1);
  const Defines defines{
      {"PASS_ROWS", pass_rows},  {"WARP_M", plan.warp_m},       {"WARP_N", plan.warp_n},
      {"WARPS_M", plan.warps_m}, {"WARPS_N", plan.warps_n},     {"WARPS_K", plan.warps_k},
      {"STEP", plan.step()},     {"RESIDENT", plan.resident()}, {"IN_DOUBLES", plan.in_doubles}};
  pipeline.add_product(
      device.compile(pipeline.source("kernels/gemm/tensor/mma.cl", "mma", defines)),
      {.groups = {plan.tiles(gemm), plan.slices, 1},
       .group_size = {32 * plan.warps(), 1, 1},
       .dynamic_local_bytes = plan.in_doubles ? staged_sums * sizeof(double) : 0},
      {as_int(plan.depth)});
  Prepared prepared = pipeline.finish(plan.label());
  return plan.in_doubles ? unsplit(std::move(prepared)) : prepared;
}

Prepared prepare_fma(const Gemm& gemm, Device& device, const Operands& operands) {
  if (std::min(gemm.m, gemm.n) == 1) {
    // One product for each value loaded leaves time for doubles.
    ThinPlan plan = plan_thin(gemm, device.info()).value();
    plan.in_doubles = true;
    return unsplit(prepare_thin(gemm, device, operands, plan));
  }
  const auto ladder = ladder_of(gemm, device.info().backend);
  const Variant* tuned = *std::ranges::find(ladder, "tuned", &Variant::name);
  Prepared prepared = tuned->prepare(gemm, device, operands);
  prepared.configuration.insert(0, "FMA ");
  return unsplit(std::move(prepared));
}

Prepared prepare_mma_or_fma(const Gemm& gemm, Device& device, const Operands& operands) {
  if (!worth_splitting(gemm)) return prepare_fma(gemm, device, operands);
  return prepare_plan(gemm, device, operands, plan_mma(gemm, device.info()));
}

}  // namespace ladder::gemm
