// The check admits what right arithmetic gives, and little else.
#include <gmock/gmock.h>

#include "common/errors.hpp"
#include "kernels/expression/formulas.hpp"
#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/reference.hpp"
#include "tests/expression/arrays.hpp"
#include "tests/expression/random_tree.hpp"

namespace ladder::expression {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

// Checks one element, given a value for each array.
Counters check_one(const Formula& formula, const std::vector<double>& values, double output) {
  std::vector<HostArray> inputs;
  inputs.reserve(values.size());
  for (const double value : values) inputs.push_back(test::array_of({value}, Precision::f32));
  return Reference(Expression(formula, Precision::f32, 1).program, Precision::f32, 1, inputs)
      .check(test::array_of({output}, Precision::f32));
}

bool admits(const std::string& text, const std::vector<double>& values, double output) {
  try {
    check_one({"", parse(text)}, values, output);
    return true;
  } catch (const WrongResult&) {
    return false;
  }
}

TEST(Check, IsExactWhereTheArithmeticIs) {
  EXPECT_TRUE(admits("a*b+c", {3, 5, 1}, 16));
  EXPECT_FALSE(admits("a*b+c", {3, 5, 1}, std::nextafter(16.0F, 17.0F)));
  EXPECT_FALSE(admits("a+b<c", {1, 2, 3}, 1));
  EXPECT_FALSE(admits("a%b", {6, 3}, 3));
}

TEST(Check, AllowsAFewRoundingsAndNoMore) {
  EXPECT_TRUE(admits("exp(a)", {1}, 2.718282 * (1 + 2e-7)));
  EXPECT_FALSE(admits("exp(a)", {1}, 2.718282 * (1 + 1e-6)));
}

TEST(Check, BoundsACancellingSumByItsTerms) {
  EXPECT_TRUE(admits("a+b-a", {1e8, 0.3}, 0));
  EXPECT_FALSE(admits("a+b-a", {1e8, 0.3}, 16));
  EXPECT_NO_THROW(check_one(long_expression(), {2, 7, 9}, 3.00002));
  EXPECT_THROW(check_one(long_expression(), {2, 7, 9}, 3.001), WrongResult);
}

TEST(Check, LetsRoundingDecideOnlyAtAStep) {
  EXPECT_TRUE(admits("floor(a/b*b)", {1, 41}, 0));
  EXPECT_TRUE(admits("floor(a/b*b)", {1, 41}, 1));
  EXPECT_FALSE(admits("floor(a/b*b)", {1.5, 41}, 0));
  EXPECT_FALSE(admits("if(a>0,log(a),1/(a/3*3-a))", {2}, 5));
}

TEST(Check, AnUndecidedChoiceAdmitsBothBranchesHoweverFarApart) {
  for (const double branch : {-1e20, 2.0}) {
    EXPECT_TRUE(admits("if(a/b,c,2)", {1e-7, 3e38, -1e20}, branch));
  }
}

TEST(Check, WantsNanAndInfinityInTheirPlaces) {
  EXPECT_TRUE(admits("sqrt(a)", {-1}, nan));
  EXPECT_FALSE(admits("sqrt(a)", {-1}, 0));
  EXPECT_FALSE(admits("sqrt(a)", {2}, nan));
  EXPECT_TRUE(admits("log(a)", {0}, -inf));
  EXPECT_FALSE(admits("a*b", {inf, 2}, 1));
  EXPECT_FALSE(admits("a/0", {1}, -inf));
}

TEST(Check, AnOverflowMayVanishInAFusedMultiplyAdd) {
  for (const double result : {inf, nan}) EXPECT_TRUE(admits("a-exp(b)", {inf, 100}, result));
}

TEST(Check, ReachesEveryClampTieAndFarBranch) {
  const auto passes = [](const std::string& text, float (*kernel)(float)) {
    for (const Trial& trial : Expression({"", parse(text)}, Precision::f32, 20'000).trials()) {
      const HostArray output(trial.inputs[0].bytes());
      std::ranges::transform(trial.inputs[0].as<float>(), output.as<float>().begin(), kernel);
      try {
        trial.check(output);
      } catch (const WrongResult&) {
        return false;
      }
    }
    return true;
  };
  EXPECT_TRUE(passes("min(x,6000)", [](float x) { return std::min(x, 6000.0F); }));
  EXPECT_FALSE(passes("min(x,6000)", [](float x) { return x; }));
  EXPECT_FALSE(passes("x>0.5", [](float x) { return x >= 0.5F ? 1.0F : 0.0F; }));
  EXPECT_FALSE(passes("abs(x)", [](float x) { return std::min(std::abs(x), 50.0F); }));
}

TEST(Check, ReportsOnlyTheCountersThatApply) {
  using testing::ElementsAre, testing::Pair;
  EXPECT_THAT(check_one({"", parse("a+1")}, {2}, 3),
              ElementsAre(Pair("error", 0), Pair("result", 3)));
  EXPECT_THAT(check_one({"", parse("a/0")}, {2}, inf), ElementsAre(Pair("error", 0)));
  EXPECT_THAT(check_one({"", parse("1/(a/3*3-a)")}, {2}, inf), ElementsAre(Pair("unchecked", 1)));
}

TEST(Check, AdmitsPlainArithmeticOnRandomTreesAndNoticesAShift) {
  constexpr std::size_t count = 200;
  constexpr unsigned trees = 700;
  std::size_t noticed = 0;
  for (unsigned seed = 0; seed < trees; ++seed) {
    const test::Tree tree = test::TreeGrower(seed).grow(1 + seed % 30);
    const auto input = static_cast<Distribution>(seed % names(Distribution{}).size());
    const Expression problem({"", parse(tree.text)}, Precision::f32, count, input);
    const Trial trial = problem.trials().back();
    std::vector<double> output;
    for (std::size_t i = 0; i < count; ++i) {
      test::Tree::Values values;
      for (std::size_t k = 0; k < trial.inputs.size(); ++k) {
        values[problem.program.arrays[k]] = trial.inputs[k].as<float>()[i];
      }
      output.push_back(tree.value(values));
    }
    EXPECT_NO_THROW(trial.check(test::array_of(output, Precision::f32))) << tree.text;

    for (double& value : output) value = std::isfinite(value) ? value * 1.0001 + 1e-4 : 0;
    try {
      trial.check(test::array_of(output, Precision::f32));
    } catch (const WrongResult&) {
      ++noticed;
    }
  }
  EXPECT_GT(noticed, trees * 9 / 10);
}

}  // namespace
}  // namespace ladder::expression
