// The reduced precisions: their 16-bit types, and what the check lets through.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>

#include "bench/measure/stage.hpp"
#include "common/errors.hpp"
#include "common/half.hpp"
#include "kernels/gemm/problem.hpp"
#include "tests/support/devices.hpp"

namespace ladder::gemm {
namespace {

template <class Real>
std::uint16_t bits_of(double value) {
  return std::bit_cast<std::uint16_t>(Real(value));
}

template <class Real>
void expect_nearest_even_rounding(std::uint16_t largest) {
  for (std::uint16_t bits = 0; bits < largest; ++bits) {
    const double value = std::bit_cast<Real>(bits);
    const double middle = (value + std::bit_cast<Real>(static_cast<std::uint16_t>(bits + 1))) / 2;
    ASSERT_EQ(bits_of<Real>(value), bits);
    ASSERT_EQ(bits_of<Real>(-value), bits + 0x8000);
    ASSERT_EQ(bits_of<Real>(std::nextafter(middle, 0)), bits);
    ASSERT_EQ(bits_of<Real>(middle), bits + bits % 2);
  }
}

TEST(Half, RoundsEveryGapToNearestEven) {
  expect_nearest_even_rounding<Float16>(0x7BFF);
  expect_nearest_even_rounding<Bfloat16>(0x7F7F);
}

TEST(Half, HasTheStandardEncodings) {
  EXPECT_EQ(bits_of<Float16>(1), 0x3C00);
  EXPECT_EQ(bits_of<Float16>(0x1p-24), 0x0001);
  EXPECT_EQ(bits_of<Float16>(65519), 0x7BFF);
  EXPECT_EQ(bits_of<Float16>(65520), 0x7C00);
  EXPECT_EQ(bits_of<Bfloat16>(-3.5), std::bit_cast<std::uint32_t>(-3.5F) >> 16U);
  EXPECT_EQ(Bfloat16(-HUGE_VAL), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(double{Float16(NAN)}));
}

template <class Real>
HostArray filled(std::size_t count, double value) {
  HostArray array(count * sizeof(Real));
  std::ranges::fill(array.as<Real>(), Real(value));
  return array;
}

// Checks `result` as the sum of 64 products of `factor` with itself.
template <class Real>
void check_square(Precision precision, double factor, double result) {
  const HostArray row = filled<Real>(64, factor);
  Gemm({.k = 64, .precision = precision})
      .trial("constant", {row, row})
      .check(filled<Real>(1, result));
}

TEST(ReducedPrecision, AllowsOneRoundingOfTheResultAndNoMore) {
  constexpr double factor = 1 + 0x1p-7;  // the exact sum is 65 + 2^-8
  EXPECT_NO_THROW(check_square<Bfloat16>(Precision::bf16, factor, 65));
  EXPECT_THROW(check_square<Bfloat16>(Precision::bf16, factor, 65.5), WrongResult);
  EXPECT_NO_THROW(check_square<Float16>(Precision::f16, factor, 65));
  EXPECT_THROW(check_square<Float16>(Precision::f16, factor, 65.0625), WrongResult);
}

TEST(ReducedPrecision, OnlyAVendorMayRoundBeforeItAddsC) {
  // The product, 65 + 2^-8, rounds to 65. Only then does adding 2^-5 give a tie, which goes down.
  const HostArray row = filled<Float16>(64, 1 + 0x1p-7);
  const Gemm gemm({.k = 64, .beta = 1, .precision = Precision::f16});
  const Trial trial = gemm.trial("constant", {row, row, {}, filled<Float16>(1, 0x1p-5)});
  Device& cpu = *test::device_of(Backend::cpu);
  Stage stage(cpu, gemm.footprint());
  const auto check = [&](double result, bool may_round_twice) {
    const Launch launch = [&] { *stage.operands().output.as<Float16>() = Float16(result); };
    return stage.check({.launch = launch, .may_round_twice = may_round_twice}, {trial});
  };
  EXPECT_FALSE(check(65.0625, false).contains("rounded_twice"));
  EXPECT_TRUE(check(65, true).contains("rounded_twice"));
  EXPECT_THROW(stage.check_output({}, ", in a timed launch"), WrongResult);
  EXPECT_THROW(check(65, false), WrongResult);
  EXPECT_THROW(check(64.9375, true), WrongResult);
}

TEST(ReducedPrecision, ExpectsInfWhereTheResultOverflows) {
  EXPECT_NO_THROW(check_square<Float16>(Precision::f16, 64, HUGE_VAL));
  EXPECT_THROW(check_square<Float16>(Precision::f16, 64, 65504), WrongResult);
}

TEST(ReducedPrecision, OnlyTf32MayCutItsFactors) {
  constexpr double factor = 1 + 0x1p-12;
  EXPECT_NO_THROW(check_square<float>(Precision::tf32, factor, 64));
  EXPECT_THROW(check_square<float>(Precision::tf32, factor, 63.9), WrongResult);
  EXPECT_THROW(check_square<float>(Precision::f32, factor, 64), WrongResult);
}

}  // namespace
}  // namespace ladder::gemm
