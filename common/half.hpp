// The two 16-bit floats, for making inputs and reading results. Arithmetic is done in double.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace ladder {

template <int FractionBits>
class Half {
 public:
  Half() = default;

  // Rounds to nearest, with ties to even.
  explicit Half(double value) {
    const double size = std::abs(value) < 0x1p200 ? std::abs(value) : 0x1p200;
    const int exponent = std::max(exponent_of(size), least_exponent);
    const double steps = size * two_to_the(FractionBits - exponent) + 0x1p52 - 0x1p52;  // rounds
    // A fraction that rounds up to 2 carries into the exponent, and the largest one into Inf.
    const double code = std::min<double>((exponent - least_exponent) * unit + steps, infinity);
    bits_ =
        std::isnan(value) ? sign - 1 : static_cast<int>(code) + (std::signbit(value) ? sign : 0);
  }

  operator double() const {
    const int code = bits_ % sign;
    const int binade = std::max(code / unit - 1, 0);
    double size = (code - binade * unit) * two_to_the(least_exponent + binade - FractionBits);
    if (code >= infinity) size = code == infinity ? HUGE_VAL : NAN;
    return std::copysign(size, sign - 1 - bits_);
  }

 private:
  static constexpr int least_exponent = 2 - (1 << (14 - FractionBits));
  static constexpr int sign = 0x8000;
  static constexpr int unit = 1 << FractionBits;
  static constexpr int infinity = sign - unit;

  // As ilogb and ldexp, whose calls would take most of the time of checking a result.
  static int exponent_of(double size) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023;
  }
  static double two_to_the(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
  }

  std::uint16_t bits_ = 0;
};

using Float16 = Half<10>;
using Bfloat16 = Half<7>;

}  // namespace ladder
