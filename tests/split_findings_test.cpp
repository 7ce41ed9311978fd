// The rule that turns the split away from data on which FMA is the more accurate.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <functional>

#include "kernels/inputs.hpp"

namespace ladder::gemm {
namespace {

#include "kernels/gemm/cuda/findings.cuh"

constexpr int patch_values = patch_stretches * stretch_terms;
constexpr int sample_values = survey_patches * patch_values;
constexpr int seeds = 200;

using Change = std::function<float(int index, float value)>;

float unchanged(int /*index*/, float value) { return value; }

// What survey.cuh does with its warps.
Findings survey(Distribution input, int seed, const Change& change) {
  const HostArray a = random_array(Precision::f32, sample_values, input, 2 * seed);
  const HostArray b = random_array(Precision::f32, sample_values, input, 2 * seed + 1);
  Findings findings;
  for (int patch = 0; patch < sample_values; patch += patch_values) {
    Findings own;
    for (int first = patch; first < patch + patch_values; first += stretch_terms) {
      Stretch stretch;
      for (int i = first; i < first + stretch_terms; ++i) {
        const float x = change(i, a.as<float>()[i]);
        // Along K, a row of `cancelling` alternates in sign and a column does not.
        const float raw = b.as<float>()[i];
        const float y = change(i, input == Distribution::cancelling ? std::abs(raw) : raw);
        stretch.add(x * y);
        own.a.add({0, x != 0 ? 1 : 0, has_low_part(std::bit_cast<unsigned>(x))});
        own.b.add({0, y != 0 ? 1 : 0, has_low_part(std::bit_cast<unsigned>(y))});
      }
      own.cancelled += stretch.cancels() ? 1 : 0;
      own.dominated += stretch.is_dominated() ? 1 : 0;
      own.piled_up += stretch.piles_up() ? 1 : 0;
    }
    for (Values* values : {&own.a, &own.b}) {
      *values = Values::of_patch(values->nonzero, values->has_low_parts);
    }
    findings.add(own);
  }
  return findings;
}

// For how many seeds the split goes ahead on a product of n³.
int times_split(float n, Distribution input, const Change& change = unchanged) {
  int count = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    count += survey(input, seed, change).suit_split(n, n, n) ? 1 : 0;
  }
  return count;
}

TEST(Survey, PassesOrdinaryDataAtAnySize) {
  const auto rectified = [](int /*index*/, float value) { return std::fmax(value, 0.F); };
  for (const float n : {512.F, 1024.F, 8192.F}) {
    for (const Distribution input : {Distribution::uniform, Distribution::normal,
                                     Distribution::positive, Distribution::integer}) {
      EXPECT_EQ(times_split(n, input), seeds);
      EXPECT_EQ(times_split(n, input, rectified), seeds);
    }
  }
}

TEST(Survey, TurnsAwaySparseDataOnlyWhereItsSumsHaveFewTerms) {
  EXPECT_EQ(times_split(1024, Distribution::sparse), 0);
  EXPECT_EQ(times_split(4096, Distribution::sparse), seeds);
}

TEST(Survey, TurnsAwayHeavyTailsOnlyWhereSumsAreShort) {
  EXPECT_LE(times_split(768, Distribution::lognormal), seeds / 100);
  EXPECT_EQ(times_split(1024, Distribution::lognormal), seeds);
}

TEST(Survey, TurnsAwayCancellingDataAtAnySize) {
  for (const float n : {512.F, 8192.F}) EXPECT_EQ(times_split(n, Distribution::cancelling), 0);
}

TEST(Survey, PassesValuesThatTheHighPartsHoldExactly) {
  const auto whole = [](int /*index*/, float value) { return std::round(value); };
  EXPECT_EQ(times_split(512, Distribution::cancelling, whole), seeds);
  EXPECT_EQ(times_split(512, Distribution::sparse, whole), seeds);
}

TEST(Survey, AsksForAFourthProductOnlyWhereALongKHasFewTerms) {
  const auto rectified = [](int /*index*/, float value) { return std::fmax(value, 0.F); };
  for (int seed = 0; seed < seeds; ++seed) {
    const Findings sparse = survey(Distribution::sparse, seed, unchanged);
    EXPECT_TRUE(sparse.want_fourth_product(4096));
    EXPECT_FALSE(sparse.want_fourth_product(20'000));
    for (const float k : {32.F, 200.F, 4096.F}) {
      EXPECT_FALSE(survey(Distribution::normal, seed, unchanged).want_fourth_product(k));
      EXPECT_FALSE(survey(Distribution::normal, seed, rectified).want_fourth_product(k + 96));
    }
  }
}

TEST(Survey, ExpectsAShortfallOnlyFromInexactTermsOfOneSign) {
  const auto whole = [](int /*index*/, float value) { return std::round(100 * value); };
  for (int seed = 0; seed < seeds; ++seed) {
    Findings positive = survey(Distribution::positive, seed, unchanged);
    EXPECT_GT(positive.shortfall(), 0);
    EXPECT_TRUE(positive.want_parking());
    positive.b.has_low_parts = false;
    EXPECT_EQ(positive.shortfall(), 0);
    EXPECT_EQ(survey(Distribution::positive, seed, whole).shortfall(), 0);
    for (const Distribution input : {Distribution::uniform, Distribution::normal,
                                     Distribution::sparse, Distribution::lognormal}) {
      EXPECT_EQ(survey(input, seed, unchanged).shortfall(), 0);
    }
  }
}

TEST(Shortfall, IsMadeUpOnAverageThoughItIsUnderTheLastBit) {
  constexpr int count = 10'000;
  constexpr float shortfall = 0x1p-25F;
  const HostArray lasts = random_array(Precision::f32, count, Distribution::positive, 1);
  double gained = 0;
  for (const float last : lasts.as<float>()) {
    gained += add_last(300, last, shortfall) / (300.0 + last) - 1;
    EXPECT_EQ(add_last(300, last, 0), 300 + last);
  }
  EXPECT_NEAR(gained / count, shortfall, shortfall / 20);
}

TEST(Survey, DoesNotTakeAnEmptyBlockForSparseData) {
  const auto one_block = [](int index, float value) { return index < patch_values ? value : 0; };
  EXPECT_EQ(times_split(512, Distribution::normal, one_block), seeds);
  EXPECT_EQ(times_split(512, Distribution::normal, [](int, float) { return 0.F; }), seeds);
}

}  // namespace
}  // namespace ladder::gemm
