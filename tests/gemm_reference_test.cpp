// The check itself: it must accept the right answer, and refuse one just past the bound.
#include <gmock/gmock.h>

#include <cmath>

#include "common/errors.hpp"
#include "kernels/gemm/check/checksums.hpp"
#include "tests/support/gemm.hpp"

namespace ladder::gemm {
namespace {

// The definition, written out, over the first `depth` terms.
template <class Real = float, class Sum = double>
HostArray by_definition(const Gemm& gemm, const Trial& trial, std::size_t depth) {
  const auto at = [](const HostArray& array, std::size_t i) -> Sum { return array.as<Real>()[i]; };
  const Layout a = gemm.a(), b = gemm.b(), c = gemm.c();
  HostArray result(c.extent() * sizeof(Real));
  for_each_run(gemm, 1, [&](const Run& run) {
    Sum sum = 0;
    for (std::size_t i = 0; i < depth; ++i) {
      sum += at(trial.inputs[0], a.index(run.matrix, run.row, i)) *
             at(trial.inputs[1], b.index(run.matrix, i, run.first));
    }
    const std::size_t place = c.index(run.matrix, run.row, run.first);
    sum *= gemm.alpha;
    if (gemm.beta != 0) sum += gemm.beta * at(trial.initial_output, place);
    if (gemm.bias) sum += at(trial.inputs[2], gemm.bias_offset + run.first);
    result.as<Real>()[place] = static_cast<Real>(sum);
  });
  return result;
}

TEST(GemmReference, AgreesWithTheDefinition) {
  std::mt19937 random(2);
  for (int i = 0; i < 100; ++i) {
    const Gemm gemm = test::with_random_input(test::random_descriptor(random, 40), random);
    for (const Trial& trial : gemm.trials()) {
      EXPECT_LT(trial.check(by_definition(gemm, trial, gemm.k))["error"], 6e-8);
    }
  }
}

TEST(GemmReference, IsCloserThanFloat64CanSum) {
  std::mt19937 random(6);
  for (int i = 0; i < 24; ++i) {
    Descriptor descriptor = test::random_descriptor(random, 8);
    descriptor.m += 4;
    descriptor.n += 4;
    descriptor.k = 1000 + random() % 4000;
    descriptor.precision = Precision::f64;
    descriptor = test::with_random_layout(descriptor, random);
    descriptor.activation = Activation::none;
    constexpr std::array inputs{Distribution::uniform, Distribution::positive,
                                Distribution::lognormal};
    const Gemm gemm(descriptor, inputs.at(i % inputs.size()));
    const Trial trial = gemm.trials().back();
    EXPECT_LT(trial.check(by_definition<double, long double>(gemm, trial, gemm.k)).at("error"),
              5e-17)
        << i;
    EXPECT_GT(trial.check(by_definition<double>(gemm, trial, gemm.k)).at("error"), 3e-16) << i;
  }
}

TEST(GemmReference, Float64AtTheEndsOfItsRangeIsStillJudged) {
  const Gemm gemm({.m = 2, .n = 2, .k = 40, .precision = Precision::f64});
  for (const double scale : {0.0, 1e-320, 1e-160, 1e-100, 1e150}) {
    for (const double odd : {scale, 1.0, 1e155, HUGE_VAL, double{NAN}}) {
      const auto operand = [&](std::size_t place) {
        HostArray array(80 * sizeof(double));
        for (std::size_t i = 0; i < 80; ++i)
          array.as<double>()[i] = i == place ? odd : scale / double(3 + i % 7);
        return array;
      };
      const Trial trial = gemm.trial("extreme", {operand(0), operand(3)});
      const HostArray c = by_definition<double>(gemm, trial, gemm.k);
      EXPECT_NO_THROW(trial.check(c)) << scale << ' ' << odd;
      c.as<double>()[2] = c.as<double>()[2] * (1 + 1e-12) + 1e-320;
      EXPECT_THROW(trial.check(c), WrongResult) << scale << ' ' << odd;
    }
  }
}

TEST(GemmReference, CatchesOneDroppedTermOfManyWhateverAlphaIs) {
  for (const double alpha : {1.0, 0.3}) {
    const Gemm gemm({.m = 4, .n = 4, .k = 100'000, .alpha = alpha});
    const std::vector<Trial> trials = gemm.trials();
    EXPECT_THROW(trials[0].check(by_definition(gemm, trials[0], gemm.k - 1)), WrongResult);
    // This is why the first trial is needed.
    EXPECT_NO_THROW(trials.back().check(by_definition(gemm, trials.back(), gemm.k - 1)));
  }
}

TEST(GemmReference, TheTimedInputsShowALostSliceOfAVeryLongSum) {
  const Gemm gemm({.m = 4, .n = 4, .k = 400'000});
  const Trial timed = gemm.trials().back();
  EXPECT_NO_THROW(timed.check(by_definition(gemm, timed, gemm.k)));
  EXPECT_THROW(timed.check(by_definition(gemm, timed, gemm.k / 8 * 7)), WrongResult);
}

TEST(GemmReference, TermsPastTheRangeMayOverflowButNoOthers) {
  const auto check = [](float a, float found, double alpha = 1) {
    const HostArray huge = test::matrix(1, 2, [=](auto, auto i) { return i == 0 ? a : -a; });
    const HostArray b = test::matrix(2, 1, [](auto...) { return 1e20F; });
    Gemm({.m = 1, .n = 1, .k = 2, .alpha = alpha})
        .trial("huge", {huge, b})
        .check(test::matrix(1, 1, [=](auto...) { return found; }));
  };
  for (const float found : {0.F, INFINITY, NAN}) EXPECT_NO_THROW(check(1e20F, found));
  for (const float found : {INFINITY, NAN}) EXPECT_THROW(check(1e18F, found), WrongResult);
  EXPECT_THROW(check(1e20F, 1e38F), WrongResult);
  for (const double alpha : {0.0, 1e-3}) {
    EXPECT_NO_THROW(check(1e20F, NAN, alpha));
    EXPECT_THROW(check(1e18F, NAN, alpha), WrongResult);
  }
  EXPECT_NO_THROW(check(NAN, NAN, 0));
}

// With the last `lost_bits` of each input's significand rounded away.
Trial coarsened(Trial trial, unsigned lost_bits) {
  for (HostArray& input : trial.inputs) {
    const auto bits = input.as<const std::uint32_t>();
    const HostArray rounded(input.bytes());
    std::ranges::transform(bits, rounded.as<std::uint32_t>().begin(), [=](std::uint32_t value) {
      return (value + (1U << lost_bits >> 1U)) >> lost_bits << lost_bits;
    });
    input = rounded;
  }
  return trial;
}

TEST(GemmReference, SumsOfFewTermsShowAnyLowerPrecisionAtAnyK) {
  std::mt19937 random(4);
  for (const std::size_t k : {1, 7, 40, 1024, 20'000}) {
    Descriptor descriptor = test::random_descriptor(random, 8);
    descriptor.m += 8;
    descriptor.n += 8;
    descriptor.k = k;
    const Gemm gemm(descriptor);
    const Trial trial = gemm.trials()[1];
    EXPECT_NO_THROW(trial.check(by_definition(gemm, trial, k)));
    for (const unsigned lost_bits : {16, 13, 8}) {  // bfloat16; TF32; two bfloat16s
      EXPECT_THROW(trial.check(by_definition(gemm, coarsened(trial, lost_bits), k)), WrongResult)
          << k << ' ' << lost_bits;
    }
  }
}

TEST(GemmReference, AllowsKPlusTwoRoundingsAndNoMore) {
  // The sum is 8 and its terms' sizes add up to 8, so 10 roundings may lose 5 units in the last
  // place.
  const HostArray ones = test::matrix(1, 8, [](auto...) { return 1.F; });
  const Trial trial = Gemm({1, 1, 8}).trial("ones", {ones, ones});
  const auto off_by = [](float units) {
    return test::matrix(1, 1, [=](auto...) { return 8 + units * 0x1p-20F; });
  };
  EXPECT_DOUBLE_EQ(trial.check(off_by(5))["error"], 5 * 0x1p-23);
  EXPECT_THROW(trial.check(off_by(6)), WrongResult);
  EXPECT_THROW(trial.check(off_by(NAN)), WrongResult);
}

TEST(GemmReference, CountsEveryTermOfASumThatCancels) {
  // The sum is 0, and only its last two terms have a size: 10 roundings may lose 20 * 2^-24.
  const HostArray a = test::matrix(1, 8, [](auto, auto i) { return i < 6 ? 0.F : 1.F; });
  const HostArray b = test::matrix(8, 1, [](auto i, auto) { return i < 7 ? 1.F : -1.F; });
  const Trial trial = Gemm({1, 1, 8}).trial("cancelling", {a, b});
  const auto off_by = [](float units) {
    return test::matrix(1, 1, [=](auto...) { return units * 0x1p-24F; });
  };
  EXPECT_NO_THROW(trial.check(off_by(20)));
  EXPECT_THROW(trial.check(off_by(21)), WrongResult);
}

// Two products of 2 by 2 share B, and their Cs lie side by side, one element into the buffer.
TEST(GemmReference, FollowsStridesAndNamesTheMatrixThatIsWrong) {
  const Gemm gemm({.m = 2,
                   .n = 2,
                   .k = 1,
                   .activation = Activation::relu,
                   .batch = 2,
                   .a_storage = {2},
                   .b_storage = {.batch_stride = 0},
                   .c_storage = {5, 2, 1}});
  const auto array = [](const std::vector<float>& values) {
    return test::matrix(1, values.size(), [&](auto, auto i) { return values[i]; });
  };
  const Trial trial = gemm.trial("given", {array({1, NAN, 2, NAN, 3, NAN, -4}), array({10, -1})});
  EXPECT_EQ(trial.check(array({7, 10, 0, 30, 0, 7, 20, 0, 0, 4})).at("error"), 0);
  EXPECT_THAT([&] { trial.check(array({7, 10, 0, 30, 0, 7, 20, 0, -40, 4})); },
              testing::ThrowsMessage<WrongResult>(testing::StartsWith("C[1][1][0] is -40")));
  EXPECT_THAT(trial.padding,
              testing::ElementsAre(testing::FieldsAre(0, 4), testing::FieldsAre(20, 4)));
  EXPECT_EQ(gemm.bytes_moved(), (4 + 2 + 8) * sizeof(float));
}

TEST(GemmReference, TellsTheTanhGeluFromTheExactOne) {
  const auto one = [](float value) { return test::matrix(1, 1, [=](auto...) { return value; }); };
  const Trial trial = Gemm({.activation = Activation::gelu}).trial("one", {one(1), one(1)});
  EXPECT_NO_THROW(trial.check(one(0.84119199F)));
  EXPECT_THROW(trial.check(one(0.84134475F)), WrongResult);
}

TEST(GemmChecksums, MatchTheProductAndNothingNearIt) {
  std::mt19937 random(3);
  for (int i = 0; i < 100; ++i) {
    Descriptor descriptor = test::random_descriptor(random, 150);
    descriptor.alpha = i % 2 == 0 ? 1 : -3;
    descriptor.beta = i % 3;
    const Gemm gemm(descriptor);
    const Trial trial = gemm.trials()[0];
    const Checksums checksums(
        gemm, {trial.inputs[0], trial.inputs[1], trial.inputs.back(), trial.initial_output});
    const HostArray c = by_definition(gemm, trial, gemm.k);
    EXPECT_TRUE(checksums.match(c));

    float& element = c.as<float>()[random() % (gemm.m * gemm.n)];
    const float right = element;
    for (const float wrong : {right + 1, right + 0.25F, right + 0x1p32F, NAN, -INFINITY}) {
      element = wrong;
      EXPECT_THROW(trial.check(c), WrongResult) << wrong;
    }
    element = right;
    // Two errors that a plain sum would miss.
    if (gemm.n == 1) continue;
    c.as<float>()[0] += 1;
    c.as<float>()[1] -= 1;
    EXPECT_THROW(trial.check(c), WrongResult);
  }
}

}  // namespace
}  // namespace ladder::gemm
