#include "kernels/gemm/check/reference.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "common/errors.hpp"
#include "kernels/gemm/check/checksums.hpp"
#include "kernels/gemm/check/float64.hpp"

namespace ladder::gemm {
namespace {

// How far an element may be off, given the sum of its terms' magnitudes.
struct Bound {
  double relative = 0;
  double absolute = 0;
  bool products_round = false;  // or only beta * C and the bias do

  double operator()(double magnitude) const { return relative * magnitude + absolute; }
};

std::pair<double, double> rounding_units(Precision precision) {
  return with_real(precision, []<class Real>() {
    using Limits = std::numeric_limits<Real>;
    return std::pair<double, double>(Limits::epsilon() / 2, Limits::denorm_min());
  });
}

// What K + 2 roundings can lose, or `most`.
Bound rounding_bound(const Descriptor& gemm, std::size_t most = SIZE_MAX) {
  const auto roundings = static_cast<double>(std::min(gemm.k + 2, most));
  const auto [roundoff, underflow] = rounding_units(gemm.precision);
  double relative = roundings * roundoff;
  // The tensor cores add in float32 but truncate, and TF32 also keeps only 11 bits of each factor.
  if (gemm.precision != Precision::f32 && gemm.precision != Precision::f64) relative *= 2;
  if (gemm.precision == Precision::tf32) relative += 3 * 0x1p-11;
  return {relative, roundings * underflow * std::max(1.0, std::abs(gemm.alpha)), true};
}

double activated(Activation activation, double x) {
  if (activation == Activation::none) return x;
  if (activation == Activation::relu) return x < 0 ? 0 : x;
  const double scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return x / 2 * (1 + std::tanh(scale * (x + 0.044715 * x * x * x)));
}

// GELU's slope is under 1.13.
Bound after_activation(const Descriptor& gemm, Bound bound) {
  if (gemm.activation != Activation::gelu) return bound;
  const double underflow = rounding_units(gemm.precision).second;
  return {1.13 * bound.relative, 1.13 * bound.absolute + 16 * underflow, bound.products_round};
}

// What working the activation out may cost, as a share of its argument. In the reduced precisions
// that is the error of the hardware's tanh.
double activation_error(const Descriptor& gemm) {
  if (gemm.activation != Activation::gelu) return 0;
  const bool is_reduced = gemm.precision != Precision::f32 && gemm.precision != Precision::f64;
  return is_reduced ? 0x1p-11 : 16 * rounding_units(gemm.precision).first;
}

template <class Real>
bool agrees(Real found, double expected, double tolerance) {
  if (std::isnan(expected)) return std::isnan(double{found});
  if (std::isinf(expected)) return found == expected;
  if (std::abs(found - expected) <= tolerance || std::isinf(tolerance)) return true;
  // A 16-bit result is a float32 one, rounded.
  return sizeof(Real) == 2 && Real(expected - tolerance) <= found &&
         found <= Real(expected + tolerance);
}

class Reference {
 public:
  Reference(const Descriptor& gemm, const Matrices& matrices, Bound bound = {})
      : Reference(gemm, matrices, bound, in_float64(gemm, matrices)) {}

  Reference(const Descriptor& gemm, Matrices matrices, Bound bound, HostArray values)
      : gemm_(gemm),
        matrices_(std::move(matrices)),
        bound_(after_activation(gemm, bound)),
        values_(std::move(values)) {}

  Counters operator()(const HostArray& c) const {
    return with_element(gemm_.precision, [&]<class Real>() { return compare(c.as<const Real>()); });
  }

 private:
  template <class Real>
  static double size(const HostArray& array, std::size_t index) {
    return std::abs(double{array.as<const Real>()[index]});
  }

  // |beta * C| + |bias|
  template <class Real>
  double addends(const Run& run, std::size_t column) const {
    const std::size_t place = c_.index(run.matrix, run.row, column);
    return (gemm_.beta != 0 ? std::abs(gemm_.beta) * size<Real>(matrices_.c, place) : 0) +
           (gemm_.bias ? size<Real>(matrices_.bias, gemm_.bias_offset + column) : 0);
  }

  // What it may cost to round to 16 bits before each step of the epilogue, as cuBLAS does.
  template <class Real>
  double early_rounding(const Run& run, std::size_t column) const {
    if (sizeof(Real) != 2) return 0;
    const int steps =
        int{gemm_.beta != 0} + int{gemm_.bias} + int{gemm_.activation == Activation::gelu};
    const double roundoff = gemm_.precision == Precision::f16 ? 0x1p-11 : 0x1p-8;
    return after_activation(
        gemm_, {steps * roundoff})(std::abs(linear(run, column)) + addends<Real>(run, column));
  }

  // The element's tolerance, or the first part of it that admits `found`. A right result seldom
  // needs more than a few terms, which spares a second product, of |A| and |B|.
  template <class Real>
  double tolerance(const Run& run, std::size_t column, Real found, double expected) const {
    const double activating = activation_error(gemm_) * std::abs(linear(run, column));
    double magnitude = addends<Real>(run, column);
    double unscaled = 0;
    for (std::size_t term = 0; bound_.products_round && term < gemm_.k; ++term) {
      if (agrees(found, expected, bound_(magnitude) + activating)) break;
      const double product = size<Real>(matrices_.a, a_.index(run.matrix, run.row, term)) *
                             size<Real>(matrices_.b, b_.index(run.matrix, term, column));
      unscaled += product;
      magnitude += std::abs(gemm_.alpha) * product;
    }
    // Terms that large may overflow on the way, in a right kernel too, before alpha or after. BLAS
    // skips a NaN under an alpha of 0, and the formula does not. A ReLU makes 0 of -Inf.
    const double largest =
        sizeof(Real) < 8 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    const bool may_overflow = !(magnitude <= largest && unscaled <= largest);
    const bool did = !std::isfinite(double{found}) ||
                     (gemm_.activation == Activation::relu && double{found} == 0);
    return may_overflow && did ? HUGE_VAL : bound_(magnitude) + activating;
  }

  double linear(const Run& run, std::size_t column) const {
    return values_.as<const double>()[(run.matrix * gemm_.m + run.row) * gemm_.n + column];
  }

  double expected(const Run& run, std::size_t column) const {
    return activated(gemm_.activation, linear(run, column));
  }

  template <class Real>
  Counters compare(std::span<const Real> c) const {
    // A sum is no larger than its terms' magnitudes, so this much is sure to be allowed.
    const Bound least{bound_.products_round ? bound_.relative : 0, bound_.absolute};
    std::vector<Tally> tallies(omp_get_max_threads());
    for_each_run(gemm_, 4096, [&](const Run& run) {
      Tally tally = tallies[omp_get_thread_num()];
      const Real* const found = &c[c_.index(run.matrix, run.row)];
      for (std::size_t j = run.first; j < run.end; ++j) {
        const double right = expected(run, j);
        const double error = found[j] - right;
        if (!(std::abs(error) < least(std::abs(right)))) [[unlikely]] {
          const std::array place{run.matrix, run.row, j};
          if (place < tally.first_bad && !agrees(found[j], right, least(std::abs(right)))) {
            const double allowed = tolerance(run, j, found[j], right);
            if (!agrees(found[j], right, allowed + early_rounding<Real>(run, j)))
              tally.first_bad = place;
            tally.rounded_twice |= !agrees(found[j], right, allowed);
          }
          if (!std::isfinite(error)) continue;
        }
        tally.squared_error += error * error;
        tally.squared_norm += right * right;
      }
      tallies[omp_get_thread_num()] = tally;
    });

    Tally all;
    for (const Tally& tally : tallies) {
      all = {std::min(all.first_bad, tally.first_bad), all.squared_error + tally.squared_error,
             all.squared_norm + tally.squared_norm, all.rounded_twice || tally.rounded_twice};
    }
    if (all.first_bad != Tally().first_bad) refuse(c, all.first_bad);
    Counters counters;
    if (all.squared_norm != 0) counters["error"] = std::sqrt(all.squared_error / all.squared_norm);
    if (all.rounded_twice) counters["rounded_twice"] = 1;
    return counters;
  }

  template <class Real>
  [[noreturn]] void refuse(std::span<const Real> c, std::array<std::size_t, 3> place) const {
    const auto [matrix, row, column] = place;
    const Run run{matrix, row};
    const auto found = c.subspan(c_.index(matrix, row, column), 1);
    const double right = expected(run, column);
    throw WrongElement(
        fmt::format("C{}[{}][{}]", gemm_.batch > 1 ? fmt::format("[{}]", matrix) : "", row, column),
        fmt::format(" is {}, expected {} within {:.2g}", double{found[0]}, right,
                    tolerance(run, column, found[0], right)),
        std::as_bytes(found));
  }

  // What one thread has seen.
  struct alignas(cache_line_bytes) Tally {
    std::array<std::size_t, 3> first_bad{SIZE_MAX};  // matrix, row, column
    double squared_error = 0;
    double squared_norm = 0;
    bool rounded_twice = false;
  };

  Descriptor gemm_;
  Layout a_ = gemm_.a();
  Layout b_ = gemm_.b();
  Layout c_ = gemm_.c();
  Matrices matrices_;
  Bound bound_;
  HostArray values_;
};

}  // namespace

Check bounded_check(const Descriptor& gemm, const Matrices& matrices) {
  return Reference{gemm, matrices, rounding_bound(gemm)};
}

Check zero_mean_check(const Descriptor& gemm, const Matrices& matrices) {
  const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(gemm.k)));
  return Reference{gemm, matrices, rounding_bound(gemm, 1024 + root)};
}

Check precision_check(const Descriptor& gemm, const Matrices& matrices, const HostArray& product) {
  return Reference{gemm, matrices, rounding_bound(gemm, 32), product};
}

Check integer_check(const Descriptor& gemm, const Matrices& matrices, int largest) {
  const double greatest_sum =
      std::abs(gemm.alpha) * static_cast<double>(gemm.k) * largest * largest +
      (std::abs(gemm.beta) + 1) * largest;
  const bool exact = gemm.alpha == std::trunc(gemm.alpha) && gemm.beta == std::trunc(gemm.beta) &&
                     greatest_sum <= 0x1p24;
  if (!exact) {
    const Bound rounding = rounding_bound(gemm);
    return Reference{
        gemm, matrices, {rounding.relative, rounding.absolute + std::abs(gemm.alpha) / 2}};
  }
  // A result that is rounded to 16 bits, or activated, is not linear.
  if (element_bytes(gemm.precision) == 2 || gemm.activation != Activation::none)
    return Reference{gemm, matrices};
  // The product is formed only to name a wrong element.
  return [gemm, matrices, checksums = Checksums(gemm, matrices)](const HostArray& c) {
    return checksums.match(c) ? Counters() : Reference{gemm, matrices}(c);
  };
}

}  // namespace ladder::gemm
