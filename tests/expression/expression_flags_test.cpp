// --expr, --let and --explain, as a user meets them.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace ladder::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(ExpressionFlags, AnExpressionRunsAloneAndReportsItsMean) {
  const Outcome outcome =
      run_bench({"--expr=a*0+k*half", "--let=k=3", "--let= half = k / 6", "--shape=33",
                 "--benchmark_filter=cpu/tuned", "--benchmark_format=json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("\"Expression.custom/cpu/tuned/f32/33/manual_time\""));
  EXPECT_THAT(outcome.out, ContainsRegex("\"result\": 1\\.50*e\\+00"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("Elementwise")));
}

TEST(ExpressionFlags, AReductionMakesRowsAndItsNamesAreStillFree) {
  const Outcome outcome = run_bench({"--expr=x/sum(x)", "--expr=sum+mean", "--input=positive",
                                     "--shape=8", "--shape=5x8", "--benchmark_min_time=1x",
                                     "--benchmark_filter=cpu/tuned", "--benchmark_format=json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* row :
       {"Expression.custom/cpu/tuned/f32/8/", "Expression.custom/cpu/tuned/f32/40/",
        "Rows.custom/cpu/tuned/f32/1x8/", "Rows.custom/cpu/tuned/f32/5x8/"}) {
    EXPECT_THAT(outcome.out, HasSubstr(row));
  }
  EXPECT_THAT(outcome.out, ContainsRegex("\"result\": 1\\.2(5000|4999)[0-9]*e-01"));
}

TEST(ExpressionFlags, AMisspeltScalarIsPointedOut) {
  const Outcome outcome = run_bench({"--expr=slope*x+k", "--let=slop=2", "--let=k=1", "--explain"});
  EXPECT_EQ(outcome.err, "--let: 'slop' is not in the expression\n");
}

TEST(ExpressionFlags, EachExpressionGetsRowsOfItsOwn) {
  const Outcome outcome =
      run_bench({"--expr=a+b", "--expr=2", "--shape=5", "--benchmark_filter=/cpu/", "--verify"});
  EXPECT_THAT(outcome.out, HasSubstr("ok      Expression.custom2/cpu/fused/f32/5"));
  EXPECT_THAT(outcome.out, HasSubstr("6 of 6 rows are right"));
}

TEST(ExpressionFlags, EveryBuiltInAndRandomRowIsRight) {
  for (const char* rows : {"--suite=standard", "--random-expr=1"}) {
    const Outcome outcome = run_bench({rows, "--shape=1001", "--precision=f32,f64", "--verify",
                                       "--benchmark_filter=^(Elementwise|Expression).*/cpu/"});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
}

TEST(ExpressionFlags, ExplainPrintsAndStops) {
  const Outcome outcome = run_bench({"--explain"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("77 as written, 52 with repeats shared"));
  EXPECT_THAT(outcome.out, HasSubstr("x x amax - exp x x amax - exp sum /"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("/cpu/")));
}

TEST(ExpressionFlags, BadRequestsAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--expr=a+"}, "\n  a+\n    ^"},
      {{"--expr=a+", "--explain"}, "--expr: column 3"},
      {{"--expr=a", "--let=i"}, "NAME=VALUE"},
      {{"--expr=a", "--let=2=3"}, "a name before"},
      {{"--expr=a", "--let=i=x"}, "'x' is neither"},
      {{"--expr=a", "--let=i=0,5"}, "--let: column 2"},
      {{"--let=i=2"}, "--expr, which is missing"},
      {{"--expr=sum(a,1)"}, "sum takes 1 argument"},
      {{"--expr=a", "--let=i=sum(2)"}, "no row to reduce"},
      {{"--expr=a*w", "--row-vector=w,b"}, "'b' is not an array of --expr"},
      {{"--row-vector=w"}, "'w' is not an array of --expr"},
      {{"--random-expr=x"}, "--random-expr: 'x'"},
      {{"--explain", "--precision=f16"}, "f32 or f64"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_bench(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments.back();
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace ladder::test
