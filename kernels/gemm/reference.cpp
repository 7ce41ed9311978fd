#include "kernels/gemm/reference.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/errors.hpp"

namespace ladder::gemm {
namespace {

constexpr auto itself = [](double value) { return value; };
constexpr auto magnitude = [](double value) { return std::abs(value); };

template <class Map>
HostArray widen(const HostArray& array, Precision precision, Map map) {
  return with_element(precision, [&]<class Real>() {
    const auto narrow = array.as<const Real>();
    HostArray widened(narrow.size() * sizeof(double));
    const auto wide = widened.as<double>();
#pragma omp parallel for if (narrow.size() > parallel_threshold)
    for (std::size_t i = 0; i < narrow.size(); ++i) wide[i] = map(narrow[i]);
    return widened;
  });
}

// beta * C + bias, with `map` applied to every factor.
template <class Map>
HostArray addends(const Gemm& gemm, const Matrices& matrices, Map map) {
  const HostArray c = widen(matrices.c, gemm.precision, map);
  const HostArray bias = widen(matrices.bias, gemm.precision, map);
  HostArray result(gemm.m * gemm.n * sizeof(double));
  const auto sums = result.as<double>();
#pragma omp parallel for if (sums.size() > parallel_threshold)
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = (gemm.beta != 0 ? map(gemm.beta) * c.as<double>()[i] : 0) +
              (gemm.bias ? bias.as<double>()[i % gemm.n] : 0);
  }
  return result;
}

// The whole formula, with `map` applied to every factor.
template <class Map>
HostArray evaluate(const Gemm& gemm, const Matrices& matrices, Map map) {
  HostArray result = addends(gemm, matrices, map);
  if (gemm.k == 0) return result;
  const auto size = [](std::size_t value) { return static_cast<blasint>(value); };
  const auto form = [](bool transposed) { return transposed ? CblasTrans : CblasNoTrans; };
  const HostArray a = widen(matrices.a, gemm.precision, map);
  const HostArray b = widen(matrices.b, gemm.precision, map);
  cblas_dgemm(CblasRowMajor, form(gemm.trans_a), form(gemm.trans_b), size(gemm.m), size(gemm.n),
              size(gemm.k), map(gemm.alpha), a.as<double>().data(), size(gemm.a_stride()),
              b.as<double>().data(), size(gemm.b_stride()), 1, result.as<double>().data(),
              size(gemm.n));
  return result;
}

// In double, the reference rounds as often as the result under test. Over a few terms the two
// errors can add up to more than the bound allows one of them, so those sums are formed in long
// double.
HostArray expected_values(const Gemm& gemm, const Matrices& matrices) {
  constexpr std::size_t few_terms = 16;
  if (gemm.precision != Precision::f64 || gemm.k > few_terms)
    return evaluate(gemm, matrices, itself);
  HostArray result(gemm.m * gemm.n * sizeof(double));
  const auto values = result.as<double>();
  const auto at = [](const HostArray& array, std::size_t i) -> long double {
    return array.as<double>()[i];
  };
#pragma omp parallel for if (values.size() > parallel_threshold)
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t row = i / gemm.n;
    const std::size_t column = i % gemm.n;
    long double sum = 0;
    for (std::size_t term = 0; term < gemm.k; ++term) {
      sum += at(matrices.a, gemm.trans_a ? term * gemm.m + row : row * gemm.k + term) *
             at(matrices.b, gemm.trans_b ? column * gemm.k + term : term * gemm.n + column);
    }
    values[i] = static_cast<double>(gemm.alpha * sum +
                                    (gemm.beta != 0 ? gemm.beta * at(matrices.c, i) : 0) +
                                    (gemm.bias ? at(matrices.bias, column) : 0));
  }
  return result;
}

// Turns each magnitude into what K + 2 roundings of it can lose, plus `slack`.
HostArray rounding_bounds(const Gemm& gemm, HostArray magnitudes, double slack) {
  const auto roundings = static_cast<double>(gemm.k + 2);
  const auto [roundoff, underflow] = with_real(gemm.precision, []<class Real>() {
    using Limits = std::numeric_limits<Real>;
    return std::pair<double, double>(Limits::epsilon() / 2, Limits::denorm_min());
  });
  double relative = roundings * roundoff;
  // The tensor cores add in float32 but truncate, and TF32 also keeps only 11 bits of each factor.
  if (gemm.precision != Precision::f32 && gemm.precision != Precision::f64) relative *= 2;
  if (gemm.precision == Precision::tf32) relative += 3 * 0x1p-11;
  const double absolute = slack + roundings * underflow * std::max(1.0, std::abs(gemm.alpha));
  const auto bounds = magnitudes.as<double>();
#pragma omp parallel for if (bounds.size() > parallel_threshold)
  for (std::size_t i = 0; i < bounds.size(); ++i) bounds[i] = relative * bounds[i] + absolute;
  return magnitudes;
}

template <class Real>
bool agrees(Real found, double expected, double tolerance) {
  if (std::isnan(expected)) return std::isnan(double{found});
  if (std::isinf(expected)) return found == expected;
  // A 16-bit result is a float32 one, rounded.
  if (sizeof(Real) == 2) {
    return Real(expected - tolerance) <= found && found <= Real(expected + tolerance);
  }
  return std::abs(found - expected) <= tolerance;
}

template <class Real>
Counters compare(const Reference& reference, std::span<const Real> found) {
  const auto expected = reference.values.as<const double>();
  const auto tolerances = reference.tolerances.as<const double>();
  const auto tolerance = [&](std::size_t i) { return tolerances.empty() ? 0 : tolerances[i]; };
  std::size_t first_bad = expected.size();
  double squared_error = 0;
  double squared_norm = 0;
#pragma omp parallel for reduction(min : first_bad) reduction(+ : squared_error, squared_norm) \
    if (expected.size() > parallel_threshold)
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!agrees(found[i], expected[i], tolerance(i))) first_bad = std::min(first_bad, i);
    if (!std::isfinite(double{found[i]})) continue;
    squared_error += (found[i] - expected[i]) * (found[i] - expected[i]);
    squared_norm += expected[i] * expected[i];
  }
  if (first_bad < expected.size()) {
    throw WrongResult(fmt::format("C[{}][{}] is {}, expected {} within {:.2g}",
                                  first_bad / reference.columns, first_bad % reference.columns,
                                  double{found[first_bad]}, expected[first_bad],
                                  tolerance(first_bad)));
  }
  if (squared_norm == 0) return {};
  return {{"error", std::sqrt(squared_error / squared_norm)}};
}

}  // namespace

Counters Reference::check(const HostArray& c) const {
  return with_element(precision, [&]<class Real>() { return compare(*this, c.as<const Real>()); });
}

Reference bounded_reference(const Gemm& gemm, const Matrices& matrices) {
  return {gemm.precision, gemm.n, expected_values(gemm, matrices),
          rounding_bounds(gemm, evaluate(gemm, matrices, magnitude), 0)};
}

Reference integer_reference(const Gemm& gemm, const Matrices& matrices, int largest) {
  const double greatest_sum =
      std::abs(gemm.alpha) * static_cast<double>(gemm.k) * largest * largest +
      (std::abs(gemm.beta) + 1) * largest;
  const bool exact = gemm.alpha == std::trunc(gemm.alpha) && gemm.beta == std::trunc(gemm.beta) &&
                     greatest_sum <= 0x1p24;
  return {
      gemm.precision, gemm.n, expected_values(gemm, matrices),
      exact ? HostArray()
            : rounding_bounds(gemm, addends(gemm, matrices, magnitude), std::abs(gemm.alpha) / 2)};
}

}  // namespace ladder::gemm
