// The tensor cores' ceiling, through the fastest instruction that the back end can reach.
#include "common/embedded.hpp"
#include "kernels/gemm/tensor/instructions.hpp"
#include "kernels/peak/tensor/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::peak {
namespace {

Obstacle obstacle(const Tensor& problem, const DeviceInfo& device) {
  return problem.precision == Precision::f16 ? gemm::mma_obstacle(device)
                                             : gemm::wgmma_obstacle(device);
}

Prepared prepare(const Tensor& problem, Device& device, const Operands& operands) {
  const bool hopper = !gemm::wgmma_obstacle(device.info());
  const Source source{.text = hopper ? gemm::wgmma_text(problem.precision, Tensor::columns) +
                                           embedded_source("kernels/peak/tensor/wgmma.cu")
                                     : embedded_source("kernels/peak/tensor/mma.cl"),
                      .entry = "repeat_product",
                      .defines = {{"REPEATS", Tensor::repeats}}};
  return {device.compile(source).bind(Grid::linear(Tensor::groups, 128),
                                      {operands.inputs[0], operands.output}),
          hopper ? "wgmma" : "mma.sync"};
}

const bool registered = add_variant(
    make_variant<Tensor>({.name = "tuned",
                          .idea = "tensor-core products with no loads",
                          .step = 1,
                          .backends = portable_backends,
                          .precisions = {Precision::tf32, Precision::f16, Precision::bf16},
                          .arithmetic = Arithmetic::tensor},
                         prepare, obstacle));

}  // namespace
}  // namespace ladder::peak
