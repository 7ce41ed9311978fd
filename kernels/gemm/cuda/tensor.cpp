// The main loop of `split`, with one product in the problem's own reduced precision.
#include "kernels/gemm/cuda/wgmma.hpp"
#include "kernels/gemm/tensor/instructions.hpp"

namespace ladder::gemm {
namespace {

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device) {
  return gemm.k == 0 ? Obstacle("a tensor map cannot be empty") : wgmma_obstacle(device);
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  return prepare_plan(gemm, device, operands, plan_wgmma(gemm, device.info()));
}

const bool registered = add_variant(
    make_variant<Gemm>({.name = "tensor",
                        .idea = "Hopper's asynchronous tensor cores, adding in float32",
                        .step = 80,
                        .backends = {Backend::cuda},
                        .precisions = {Precision::tf32, Precision::f16, Precision::bf16},
                        .arithmetic = Arithmetic::tensor},
                       prepare, obstacle));

}  // namespace
}  // namespace ladder::gemm
