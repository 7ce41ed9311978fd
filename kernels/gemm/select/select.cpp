#include "kernels/gemm/select/select.hpp"

#include <map>
#include <set>

#include "common/regex.hpp"
#include "kernels/gemm/select/cpu_plans.hpp"
#include "kernels/gemm/select/fma_plans.hpp"
#include "kernels/gemm/select/gpu_model.hpp"
#include "kernels/gemm/select/tensor_plans.hpp"
#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::gemm {
namespace {

// The split loses up to 10 roundings a product, and truncation 22 more. The float32 bound allows
// K + 2.
constexpr std::size_t least_split_k = 32;
// From here on, FMA is slower than the split, and its error no longer within `split`'s contract.
constexpr std::size_t deepest_fma = 128;

Plans joined(std::initializer_list<Plans> lists) {
  Plans all;
  for (const Plans& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

// Those for export have a small part of the H100's FP64, and say so only by their names.
bool has_fast_dmma(const DeviceInfo& device) {
  static const Regex cut_down(R"(\b(H800|H20)\b)");
  return device.compute_capability == 90 && cut_down.search(device.name).empty();
}

Plans by_fma(const Descriptor& gemm, const DeviceInfo& device) {
  if (device.backend == Backend::cpu) return cpu::plans_for(gemm, device.compute_units);
  if (!device.is_gpu) return panels_plans(gemm, device);
  const bool dmma = gemm.precision == Precision::f64 && gemm.k > 0 &&
                    device.backend == Backend::cuda && has_fast_dmma(device);
  return joined({dmma ? tiled_dmma_plans(gemm, device) : Plans(), direct_plans(gemm, device),
                 skinny_plans(gemm, device, false), small_k_plans(gemm, device),
                 pipelined_plans(gemm, device)});
}

Plans by_splitting(const Descriptor& gemm, const DeviceInfo& device, bool hopper) {
  if (gemm.precision == Precision::f64) {
    const bool can_emulate = hopper && OzakiPlan::can_run(gemm, device);
    return joined({by_fma(gemm, device), can_emulate ? Plans{OzakiPlan()} : Plans()});
  }

  const std::size_t least_side = std::min(gemm.m, gemm.n);
  // One product for each value loaded leaves time for doubles, and has nothing for tensor cores.
  if (least_side == 1)
    return joined({direct_plans(gemm, device), skinny_plans(gemm, device, true)});

  // Hopper multiplies doubles as fast as mma.sync does three TF32 products, with nothing to split.
  const bool dmma = hopper && has_fast_dmma(device);
  const bool can_split = gemm.k >= least_split_k;
  return joined(
      {gemm.k < deepest_fma || (least_side == 2 && !hopper) ? by_fma(gemm, device) : Plans(),
       dmma ? skinny_plans(gemm, device, true) : Plans(),
       can_split || (dmma && gemm.k > 0) ? mma_plans(gemm, device, dmma) : Plans(),
       can_split && hopper ? joined({wgmma_plans(gemm, device), fused_plans(gemm, device)})
                           : Plans()});
}

// The others pay where `tensor` would first copy an operand, or fill its tiles with nothing. That
// some are more precise does no harm.
Plans by_tensor_cores(const Descriptor& gemm, const DeviceInfo& device) {
  const bool in_floats = gemm.precision == Precision::tf32;
  return joined({tensor_plans(gemm, device), mma_plans(gemm, device, false),
                 has_fast_dmma(device) ? mma_plans(gemm, device, true) : Plans(),
                 in_floats && gemm.k >= least_split_k ? fused_plans(gemm, device) : Plans(),
                 in_floats ? by_fma(gemm, device) : direct_plans(gemm, device)});
}

double time_of(const PanelsPlan& /*plan*/, const Descriptor& /*gemm*/,
               const DeviceInfo& /*device*/) {
  return 0;
}

}  // namespace

double expected_us(const Plan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  return std::visit([&](const auto& any) { return time_of(any, gemm, device); }, plan);
}

Plans candidates(const Descriptor& gemm, const DeviceInfo& device, Math math) {
  const Plans legal =
      math == Math::fma ? by_fma(gemm, device)
      : math == Math::tensor
          ? by_tensor_cores(gemm, device)
          : by_splitting(gemm, device, math == Math::split && !wgmma_obstacle(device));
  std::multimap<double, const Plan*> by_time;  // equals stay in order
  for (const Plan& plan : legal) by_time.emplace(expected_us(plan, gemm, device), &plan);
  Plans ranked;
  std::set<std::string> labels;
  for (const auto& [time, plan] : by_time) {
    if (labels.insert(label_of(*plan)).second) ranked.push_back(*plan);
  }
  return ranked;
}

}  // namespace ladder::gemm
