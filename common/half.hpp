// The two 16-bit floats, for making inputs and reading results. Arithmetic is done in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace ladder {

template <int FractionBits>
class Half {
 public:
  Half() = default;

  // Rounds to nearest, with ties to even.
  explicit Half(double value) {
    const double size = std::fmin(std::abs(value), 0x1p200);
    const int exponent = std::max(std::ilogb(size), least_exponent);
    const double steps = std::nearbyint(std::ldexp(size, FractionBits - exponent));
    // A fraction that rounds up to 2 carries into the exponent, and the largest one into Inf.
    const double code = std::min<double>((exponent - least_exponent) * unit + steps, infinity);
    bits_ =
        std::isnan(value) ? sign - 1 : static_cast<int>(code) + (std::signbit(value) ? sign : 0);
  }

  operator double() const {
    const int code = bits_ % sign;
    const int binade = std::max(code / unit - 1, 0);
    double size = std::ldexp(code - binade * unit, least_exponent + binade - FractionBits);
    if (code >= infinity) size = code == infinity ? HUGE_VAL : NAN;
    return bits_ >= sign ? -size : size;
  }

 private:
  static constexpr int least_exponent = 2 - (1 << (14 - FractionBits));
  static constexpr int sign = 0x8000;
  static constexpr int unit = 1 << FractionBits;
  static constexpr int infinity = sign - unit;

  std::uint16_t bits_ = 0;
};

using Float16 = Half<10>;
using Bfloat16 = Half<7>;

}  // namespace ladder
