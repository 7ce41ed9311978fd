// The tensor cores' ceiling, through the fastest instruction that the back end can reach.
#include "common/embedded.hpp"
#include "kernels/gemm/sm80/mma.hpp"
#include "kernels/gemm/sm90/instructions.hpp"
#include "kernels/peak/tensor/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::peak {
namespace {

// From sm_100 to sm_110 the fastest is tcgen05, which no kernel here has. Float64 is not among its
// types.
Obstacle obstacle(const Tensor& problem, const DeviceInfo& device) {
  const int version = device.compute_capability;
  if (version >= 100 && version < 120 && problem.precision != Precision::f64) {
    return "mma.sync is not the peak of this GPU's tensor cores";
  }
  if (version == 75 && problem.precision == Precision::f16) return std::nullopt;
  return gemm::mma_obstacle(device);
}

Prepared prepare(const Tensor& problem, Device& device, const Operands& operands) {
  const Precision precision = problem.precision;
  const bool hopper = !gemm::wgmma_obstacle(device.info()) && precision != Precision::f64;
  const Source source{.text = hopper ? gemm::wgmma_text(problem.precision, Tensor::columns) +
                                           embedded_source("kernels/peak/tensor/wgmma.cu")
                                     : embedded_source("kernels/peak/tensor/mma.cl"),
                      .entry = "repeat_product",
                      .precision = precision,
                      .defines = {{"REPEATS", Tensor::repeats},
                                  {"TILE_M", 64},
                                  {"TILE_N", Tensor::columns},
                                  {"TF32", precision == Precision::tf32},
                                  {"BFLOAT16", precision == Precision::bf16},
                                  {"TURING", device.info().compute_capability == 75}}};
  return {device.compile(source).bind(Grid::linear(Tensor::groups, 128),
                                      {operands.inputs[0], operands.output}),
          hopper ? "wgmma" : "mma.sync"};
}

const bool registered = add_variant(make_variant<Tensor>(
    {.name = "tuned",
     .idea = "tensor-core products with no loads",
     .step = 1,
     .backends = portable_backends,
     .precisions = {Precision::f64, Precision::tf32, Precision::f16, Precision::bf16},
     .arithmetic = Arithmetic::tensor},
    prepare, obstacle));

}  // namespace
}  // namespace ladder::peak
