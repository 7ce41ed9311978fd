// The top rungs. Each runs the plan that the selector puts first, and they differ only in the
// kernels that it may choose from.
#include <functional>

#include "kernels/gemm/problem.hpp"
#include "kernels/gemm/select/select.hpp"
#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::gemm {
namespace {

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device, Math math) {
  if (math == Math::tensor)
    return gemm.k == 0 ? "a tensor map cannot be empty" : wgmma_obstacle(device);
  if (math == Math::split && gemm.precision == Precision::f64) return wgmma_obstacle(device);
  if (math != Math::fma) return mma_obstacle(device);
  if (!device.is_gpu || !candidates(gemm, device, math).empty()) return std::nullopt;
  return "no tiling fits the device's work-groups and local memory";
}

bool add_rung(Math math, VariantInfo info) {
  const bool emulates = info.arithmetic == Arithmetic::emulated;
  const auto prepare = [=](const Plan& plan, const Gemm& gemm, Device& device,
                           const Operands& operands) {
    Prepared prepared = prepare_plan(plan, gemm, device, operands);
    // Only a kernel that splits counts what it did not.
    if (!emulates) prepared.counters = nullptr;
    if (emulates && !prepared.counters)
      prepared.counters = [] { return Counters{{"fallback", 1}}; };
    return prepared;
  };
  Variant variant = make_variant<Gemm>(
      std::move(info),
      [=](const Gemm& gemm, Device& device, const Operands& operands) {
        return prepare(candidates(gemm, device.info(), math).at(0), gemm, device, operands);
      },
      [=](const Gemm& gemm, const DeviceInfo& device) { return obstacle(gemm, device, math); });
  variant.candidates = [=](const Problem& problem, const DeviceInfo& device) {
    const auto& gemm = static_cast<const Gemm&>(problem);
    std::vector<Candidate> all;
    for (const Plan& plan : candidates(gemm, device, math))
      all.emplace_back(label_of(plan), std::bind_front(prepare, plan, std::cref(gemm)));
    return all;
  };
  return add_variant(std::move(variant));
}

bool add_emulation(Math math, std::string name, std::string idea, int step, Backend backend,
                   std::vector<Precision> precisions = {Precision::f32}) {
  return add_rung(math, {.name = std::move(name),
                         .idea = std::move(idea),
                         .step = step,
                         .backends = {backend},
                         .precisions = std::move(precisions),
                         .arithmetic = Arithmetic::emulated});
}

constexpr auto mma_idea = "three TF32 products on the tensor cores, split in registers";

const bool registered =
    add_rung(Math::fma, {.name = "tuned",
                         .idea = "packed panels, register tiles of the widest vectors, and threads",
                         .step = 60,
                         .backends = {Backend::cpu}}) &&
    add_rung(Math::fma, {.name = "tuned",
                         .idea = "tiles and split-K chosen from the shape and the device",
                         .step = 60,
                         .backends = portable_backends}) &&
    add_emulation(Math::mma, "mma", mma_idea, 70, Backend::cuda) &&
    // OpenCL cannot reach wgmma, so there that is the top of the ladder.
    add_emulation(Math::mma, "split", mma_idea, 70, Backend::opencl) &&
    add_emulation(
        Math::split, "split",
        "products of FP16 halves, or of INT8 residues, on Hopper's asynchronous tensor cores", 80,
        Backend::cuda, {Precision::f32, Precision::f64}) &&
    add_rung(Math::tensor,
             {.name = "tensor",
              .idea = "Hopper's asynchronous tensor cores, or a kernel that needs no copy",
              .step = 80,
              .backends = {Backend::cuda},
              .precisions = {Precision::tf32, Precision::f16, Precision::bf16},
              .arithmetic = Arithmetic::tensor});

}  // namespace
}  // namespace ladder::gemm
