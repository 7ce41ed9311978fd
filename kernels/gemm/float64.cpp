#include "kernels/gemm/float64.hpp"

#include <cblas.h>

#include "kernels/openblas.hpp"

namespace ladder::gemm {
namespace {

HostArray widen(const HostArray& array, Precision precision) {
  if (precision == Precision::f64) return array;
  return with_element(precision, [&]<class Real>() {
    const auto narrow = array.as<const Real>();
    HostArray widened(narrow.size() * sizeof(double));
    const auto wide = widened.as<double>();
#pragma omp parallel for if (narrow.size() > parallel_threshold)
    for (std::size_t i = 0; i < narrow.size(); ++i) wide[i] = narrow[i];
    return widened;
  });
}

// beta * C + bias
HostArray addends(const Gemm& gemm, const Matrices& matrices) {
  HostArray result(gemm.m * gemm.n * sizeof(double));
  const auto sums = result.as<double>();
  with_element(gemm.precision, [&]<class Real>() {
    const auto c = matrices.c.as<const Real>();
    const auto bias = matrices.bias.as<const Real>();
#pragma omp parallel for if (sums.size() > parallel_threshold)
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] =
          (gemm.beta != 0 ? gemm.beta * c[i] : 0) + (gemm.bias ? double{bias[i % gemm.n]} : 0);
    }
  });
  return result;
}

HostArray by_openblas(const Gemm& gemm, const Matrices& matrices) {
  HostArray result = addends(gemm, matrices);
  if (gemm.k == 0) return result;
  const auto size = [](std::size_t value) { return static_cast<blasint>(value); };
  const auto form = [](bool transposed) { return transposed ? CblasTrans : CblasNoTrans; };
  const HostArray a = widen(matrices.a, gemm.precision);
  const HostArray b = widen(matrices.b, gemm.precision);
  cblas_dgemm(CblasRowMajor, form(gemm.trans_a), form(gemm.trans_b), size(gemm.m), size(gemm.n),
              size(gemm.k), gemm.alpha, a.as<double>().data(), size(gemm.a_stride()),
              b.as<double>().data(), size(gemm.b_stride()), 1, result.as<double>().data(),
              size(gemm.n));
  stop_openblas_pool();
  return result;
}

HostArray by_long_doubles(const Gemm& gemm, const Matrices& matrices) {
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
      sum += at(matrices.a, gemm.a_index(row, term)) * at(matrices.b, gemm.b_index(term, column));
    }
    values[i] = static_cast<double>(gemm.alpha * sum +
                                    (gemm.beta != 0 ? gemm.beta * at(matrices.c, i) : 0) +
                                    (gemm.bias ? at(matrices.bias, column) : 0));
  }
  return result;
}

}  // namespace

// In double, the reference rounds as often as the result under test. Over a few terms the two
// errors can add up to more than the bound allows one of them.
HostArray in_float64(const Gemm& gemm, const Matrices& matrices) {
  constexpr std::size_t few_terms = 16;
  const bool needs_more_bits = gemm.precision == Precision::f64 && gemm.k <= few_terms;
  return needs_more_bits ? by_long_doubles(gemm, matrices) : by_openblas(gemm, matrices);
}

}  // namespace ladder::gemm
