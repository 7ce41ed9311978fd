// Arithmetic on values with error bounds. The bound of a sum grows with its terms, not with the
// result, and a comparison or a floor may go either way only where rounding can decide it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/expression/language/operators.hpp"

namespace ladder::expression {

// A right result lies within `radius` of `value`. A NaN or an infinity has a radius of 0.
struct Estimate {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();
  // Rounding allows any result at all, as after a division by something that may be zero.
  static Estimate unknown() { return {0, unbounded}; }

  bool is_unknown() const { return radius == unbounded; }
  bool may_be(double other) const { return radius > 0 && std::abs(value - other) <= radius; }
  bool admits(double result) const {
    return result == value || std::abs(result - value) <= radius || is_unknown() ||
           (std::isnan(result) && std::isnan(value));
  }

  double value = 0;
  double radius = 0;
};

namespace bounds {

inline double distance(double a, double b) {
  if (std::isfinite(a) && std::isfinite(b) && a != b) return std::abs(a - b);
  // The sign of a zero matters to a later division.
  if (a == b) return std::signbit(a) == std::signbit(b) ? 0 : std::numeric_limits<double>::min();
  return std::isnan(a) && std::isnan(b) ? 0 : Estimate::unbounded;
}

// The largest of `measure` at the ends of a range.
double at_ends(Estimate range, auto measure) {
  if (range.radius == 0) return measure(range.value);
  return std::max(measure(range.value - range.radius), measure(range.value + range.radius));
}

// How far from `value` the operator gets at the corners of its operands' ranges.
template <Op op>
double at_corners(double value, Estimate x, Estimate y, Estimate z) {
  return at_ends(x, [&](double a) {
    return at_ends(y, [&](double b) {
      return at_ends(z, [&](double c) { return distance(compute<op>(a, b, c), value); });
    });
  });
}

// Whether the ranges reach a pole of x ** y, or a point where it is NaN on one side only.
inline bool power_is_singular(Estimate x, Estimate y) {
  if (x.may_be(0) && !(y.value - y.radius >= 0)) return true;
  if (!std::isfinite(y.value)) return x.may_be(1) || x.may_be(-1);
  return !(x.value - x.radius > 0) && y.may_be(std::round(y.value));
}

inline double remainder_spread(double value, Estimate x, Estimate y) {
  const double divisor = std::abs(y.value);
  const double quotient = (std::abs(x.value) + x.radius) / (divisor - y.radius);
  const double slide = x.radius + (y.radius == 0 ? 0 : (quotient + 1) * y.radius);
  const bool may_wrap = std::abs(value) <= slide || divisor - std::abs(value) <= slide + y.radius;
  return may_wrap ? divisor + y.radius : slide;
}

// The error that inexact operands bring into the result.
template <Op op>
double inherited(double value, Estimate x, Estimate y, Estimate z) {
  constexpr Spread spread = describe(op).spread;
  if constexpr (spread == Spread::truth) {
    const double if_false = x.may_be(0) ? at_corners<op>(value, {}, y, z) : 0;
    return std::max(if_false, at_corners<op>(value, x, y, z));
  }
  if (x.is_unknown() || y.is_unknown()) return Estimate::unbounded;
  if constexpr (spread == Spread::additive) {
    if (std::isfinite(value)) return x.radius + y.radius;
  } else if constexpr (spread == Spread::equality) {
    return std::abs(x.value - y.value) <= x.radius + y.radius ? 1 : 0;
  } else if constexpr (spread == Spread::power) {
    if (power_is_singular(x, y)) return Estimate::unbounded;
  } else if constexpr (spread == Spread::quotient || spread == Spread::remainder) {
    if (y.may_be(0)) return Estimate::unbounded;
    if (spread == Spread::remainder && std::isfinite(value)) return remainder_spread(value, x, y);
  }
  return at_corners<op>(value, x, y, z);
}

// IEEE arithmetic on float32 numbers makes no error where the result is one too.
inline bool is_float(double value) { return static_cast<float>(value) == value; }

}  // namespace bounds

// One operation in `Real` arithmetic. Operands past the operator's arity are zero.
template <Op op, class Real>
Estimate estimate(Estimate x, Estimate y, Estimate z) {
  using Limits = std::numeric_limits<Real>;
  constexpr double ulps = describe(op).ulps;
  const double value = compute<op>(x.value, y.value, z.value);
  const bool exact_operands = x.radius + y.radius + z.radius == 0;
  constexpr double outward = 1 + 4 * std::numeric_limits<double>::epsilon();  // bounds round too
  double radius = exact_operands ? 0 : outward * bounds::inherited<op>(value, x, y, z);
  if (radius == Estimate::unbounded) return Estimate::unknown();
  if (ulps == 0 || std::isnan(value) || (radius == 0 && value == 0)) return {value, radius};
  if (ulps < 1 && exact_operands && bounds::is_float(value) && bounds::is_float(x.value) &&
      bounds::is_float(y.value)) {
    return {value, 0};
  }

  // An infinite operand, or a pole.
  const bool has_zero = x.value == 0 || (describe(op).arity > 1 && y.value == 0);
  if (std::isinf(value) && (std::isinf(x.value) || std::isinf(y.value) || has_zero))
    return {value, 0};

  // In float64 the reference rounds as much as the kernel. A device may flush subnormals.
  constexpr double relative = ulps * (Limits::epsilon() + std::numeric_limits<double>::epsilon());
  radius += relative * (std::abs(value) + radius) + Limits::min();
  // What overflows alone need not overflow when it is fused with the next addition.
  return std::abs(value) + radius <= Limits::max() ? Estimate{value, radius} : Estimate::unknown();
}

}  // namespace ladder::expression
