#include "kernels/peak/problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"
#include "kernels/gemm/sm90/ozaki/passes.hpp"
#include "kernels/inputs.hpp"
#include "kernels/peak/tensor/problem.hpp"

namespace ladder::peak {
namespace {

// Every output must be its input plus `increase`.
Trial counting_trial(Precision precision, std::size_t count, int increase) {
  const HostArray start = random_integers(precision, count, 0, 1 << 20, 1);
  const auto check = [=](const HostArray& output) {
    with_real(precision, [&]<class Real>() {
      const auto found = output.as<Real>();
      const auto increased = [=](Real value) { return value + static_cast<Real>(increase); };
      const auto [bad, input] = std::ranges::mismatch(found, start.as<Real>(), {}, {}, increased);
      if (bad == found.end()) return;
      throw WrongResult(fmt::format("element {} is {}, expected {}", bad - found.begin(), *bad,
                                    increased(*input)));
    });
    return Counters{};
  };
  return {.name = "integers", .inputs = {start}, .check = check};
}

}  // namespace

Footprint Fma::footprint() const {
  const std::size_t bytes = shape[0] * element_bytes(precision);
  return {{bytes, 2 * element_bytes(precision)}, bytes, false, bytes};
}

std::vector<Trial> Fma::trials() const {
  Trial trial = counting_trial(precision, shape[0], chain_length);
  trial.inputs.push_back(random_integers(precision, 2, 1, 1, 0));
  return {trial};
}

Footprint Copy::footprint() const {
  const std::size_t bytes = shape[0] * sizeof(float);
  return {{bytes}, bytes, false, bytes};
}

std::vector<Trial> Copy::trials() const { return {counting_trial(precision, shape[0], 0)}; }

std::vector<Ceiling> arithmetic_ceilings(Arithmetic arithmetic, Precision precision,
                                         const DeviceInfo& device) {
  const Ceiling tensor{std::make_shared<Tensor>(precision)};
  // Below float32 there are only the tensor cores, whoever's kernel it is.
  if (precision != Precision::f32 && precision != Precision::f64) return {tensor};
  const Ceiling fma{
      std::make_shared<Fma>(device.is_gpu ? Fma::gpu_granules : Fma::cpu_granules, precision)};
  // Emulation turns to FMA on some shapes, and on some cards that is the faster.
  if (arithmetic == Arithmetic::emulated && precision == Precision::f32)
    return {fma, {tensor.problem, 1.0 / 3}};
  // An INT8 product for each modulus, at twice the rate of FP16's.
  if (arithmetic == Arithmetic::emulated)
    return {tensor, {std::make_shared<Tensor>(Precision::f16), 2.0 / gemm::ozaki::moduli.size()}};
  // The tensor cores' float64 is true float64, so it is the limit for every kernel.
  if (precision == Precision::f64 && device.compute_capability >= 80) return {fma, tensor};
  return {fma};
}

}  // namespace ladder::peak
