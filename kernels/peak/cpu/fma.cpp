// Nothing but multiply-adds, in enough independent chains to hide their latency.
#include <utility>

#include "kernels/peak/problem.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/peak/cpu/fma.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ladder::peak::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The chains are a pack, not an array, because scalable vectors cannot be array elements.
template <class D, class Real, class... Chain>
HWY_INLINE void run_chains(D d, const Real* constants, Real* end, Chain... chains) {
  const auto factor = hn::Set(d, constants[0]);
  const auto term = hn::Set(d, constants[1]);
  for (std::size_t step = 0; step < Fma::chain_length; ++step) {
    ((chains = hn::MulAdd(chains, factor, term)), ...);
  }
  ((hn::StoreU(chains, d, end), end += hn::Lanes(d)), ...);
}

template <class Real, std::size_t... Index>
void run_range(const Operands& operands, std::size_t first, std::size_t last,
               std::index_sequence<Index...> /*chains*/) {
  const hn::ScalableTag<Real> d;
  const Real* start = operands.inputs[0].as<Real>();
  for (std::size_t i = first; i < last; i += sizeof...(Index) * hn::Lanes(d)) {
    run_chains(d, operands.inputs[1].as<Real>(), operands.output.as<Real>() + i,
               hn::LoadU(d, start + i + Index * hn::Lanes(d))...);
  }
}

void run_block(Precision precision, const Operands& operands, std::size_t first, std::size_t last) {
  const auto chains = std::make_index_sequence<12>();
  if (precision == Precision::f64) return run_range<double>(operands, first, last, chains);
  run_range<float>(operands, first, last, chains);
}

}  // namespace ladder::peak::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ladder::peak {
namespace {

HWY_EXPORT(run_block);

Prepared prepare(const Fma& problem, Device& device, const Operands& operands) {
  return {[problem, operands, threads = device.info().compute_units] {
    constexpr std::size_t block = Fma::granule / 16;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (std::size_t first = 0; first < problem.shape[0]; first += block) {
      HWY_DYNAMIC_DISPATCH(run_block)(problem.precision, operands, first, first + block);
    }
  }};
}

const bool registered = add_variant(make_variant<Fma>(
    {.name = "tuned", .idea = "independent multiply-adds", .step = 1, .backends = {Backend::cpu}},
    prepare));

}  // namespace
}  // namespace ladder::peak
#endif
