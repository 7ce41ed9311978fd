// Float32 at the tensor cores' speed: each shape goes to the kernel that suits it.
#include "kernels/gemm/cuda/fused.hpp"
#include "kernels/gemm/cuda/wgmma.hpp"
#include "kernels/gemm/tensor/instructions.hpp"
#include "kernels/gemm/tensor/mma.hpp"

namespace ladder::gemm {
namespace {

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  if (wgmma_obstacle(device.info())) return prepare_mma_or_fma(gemm, device, operands);
  const auto plan = plan_on_hopper(gemm, device.info());
  if (!plan) return prepare_fma(gemm, device, operands);
  return std::visit([&](const auto& any) { return prepare_plan(gemm, device, operands, any); },
                    *plan);
}

const bool registered = add_variant(make_variant<Gemm>(
    {.name = "split",
     .idea = "three FP16 products of scaled halves, on Hopper's asynchronous tensor cores",
     .step = 80,
     .backends = {Backend::cuda},
     .precisions = {Precision::f32},
     .arithmetic = Arithmetic::emulated},
    prepare, [](const Gemm& /*gemm*/, const DeviceInfo& device) { return mma_obstacle(device); }));

}  // namespace
}  // namespace ladder::gemm
