// Choose the tiling and the split of K that a model of the device expects to finish first.
// Devices that are not GPUs want another kernel altogether.
#include "kernels/gemm/portable/panels.hpp"
#include "kernels/gemm/portable/plan.hpp"
#include "kernels/gemm/portable/shallow.hpp"
#include "kernels/gemm/portable/thin.hpp"

namespace ladder::gemm {
namespace {

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device) {
  if (!device.is_gpu || choose_plan(gemm, device)) return std::nullopt;
  return "no tiling fits the device's work-groups and local memory";
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  if (!device.info().is_gpu) return prepare_panels(gemm, device, operands);
  if (const auto plan = plan_thin(gemm, device.info())) {
    return prepare_thin(gemm, device, operands, *plan);
  }
  if (const auto plan = plan_shallow(gemm, device.info())) {
    return prepare_shallow(gemm, device, operands, *plan);
  }
  const Plan plan = choose_plan(gemm, device.info()).value();
  return prepare_pipelined(gemm, device, operands, plan.tiling, plan.parts);
}

const bool registered = add_variant(
    make_variant<Gemm>({.name = "tuned",
                        .idea = "tiles and split-K chosen from the shape and the device",
                        .step = 60,
                        .backends = portable_backends},
                       prepare, obstacle));

}  // namespace
}  // namespace ladder::gemm
