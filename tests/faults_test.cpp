// What a user sees when a kernel is wrong, or a run is cut short.
#include <gmock/gmock.h>

#include <csignal>

#include "common/names.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;

Results run_faulty(const std::string& filter, const std::string& shape,
                   const std::string& flag = "--cache=hot") {
  return run_for_results({FAULTY_BENCH_PATH, "--benchmark_filter=" + filter, "--shape=" + shape,
                          "--benchmark_min_time=0.001", flag});
}

void expect_failure(const Results& results, const std::string& message) {
  EXPECT_EQ(results.status, 1);
  ASSERT_EQ(results.rows.size(), 1);
  const auto& row = results.rows[0];
  EXPECT_EQ(row.at("error_occurred"), true);
  EXPECT_THAT(row.at("error_message").get<std::string>(), HasSubstr(message));
  EXPECT_EQ(row.at("real_time"), 0);
  EXPECT_FALSE(row.contains("median_s"));
  EXPECT_THAT(results.out, HasSubstr(message));
}

class BrokenKernel : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (device_of(GetParam()) == nullptr) GTEST_SKIP() << "no such device here";
  }
  static Results run_variant(const std::string& variant, const std::string& shape) {
    return run_faulty(fmt::format("/{}/{}/", name_of(GetParam()), variant), shape);
  }
};

TEST_P(BrokenKernel, ItsSoundTwinPasses) { EXPECT_EQ(run_variant("sound", "9x40x4096").status, 0); }

TEST_P(BrokenKernel, DropsTheLastTermOfALongSum) {
  expect_failure(run_variant("drops_last_term", "9x40x4096"), "small integers: C[0][");
}

TEST_P(BrokenKernel, SkipsAnEdgeTile) {
  expect_failure(run_variant("skips_edge_tile", "9x40x8"), "C[0][32] is ");
}

TEST_P(BrokenKernel, ReadsCThoughBetaIsZero) {
  expect_failure(run_variant("reads_c", "9x40x8"), "nan");
}

TEST_P(BrokenKernel, IsExactOnIntegersButLosesPrecision) {
  expect_failure(run_variant("rounds_too_much", "9x40x8"), "random inputs: C[0][");
}

TEST_P(BrokenKernel, CompileBuildsWithoutChecking) {
  const Outcome outcome =
      run({FAULTY_BENCH_PATH, "--compile", "--shape=9x40x8",
           fmt::format("--benchmark_filter=/{}/(reads_c|does_not_compile)/", name_of(GetParam()))});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("no_such_function"));
  EXPECT_THAT(outcome.out, HasSubstr("1 of 2 rows compile"));
}

TEST_P(BrokenKernel, DoesNotCompile) {
  expect_failure(run_variant("does_not_compile", "9x40x8"), "no_such_function");
}

INSTANTIATE_TEST_SUITE_P(, BrokenKernel, testing::ValuesIn(portable_backends),
                         [](const auto& backend) { return std::string(name_of(backend.param)); });

TEST(Faults, AStrayWriteHitsAGuardBand) {
  expect_failure(run_faulty("writes_past_end", "5x7x3"), "past the end of the output");
  expect_failure(run_faulty("writes_before", "5x7x3"), "4 bytes before the output");
}

TEST(Faults, VerifyFailsAWrongKernel) {
  const Outcome outcome =
      run({FAULTY_BENCH_PATH, "--verify", "--shape=5x7x3", "--benchmark_filter=openblas|wrong_at"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAILED  Gemm/cpu/wrong_at_first"));
  EXPECT_THAT(outcome.out, HasSubstr("1 of 2 rows are right"));
}

TEST(Faults, AFailureInAnyRepetitionLeavesWholeJson) {
  const Results first = run_faulty("wrong_at_first", "5x7x3", "--benchmark_repetitions=4");
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ(first.rows.size(), 4);
  const Results later = run_faulty("wrong_later", "5x7x3", "--benchmark_repetitions=4");
  EXPECT_EQ(later.status, 1);
  EXPECT_TRUE(later.rows.at(1).contains("median_s"));
  EXPECT_EQ(later.rows.at(2).at("error_occurred"), true);
}

TEST(Faults, RowsAlreadyMeasuredSurvive) {
  for (const auto& [variant, status] :
       {std::pair{"faults", 1}, {"crashes", 1}, {"interrupted", 128 + SIGINT}}) {
    const Results results = run_faulty(fmt::format("openblas|{}", variant), "5x7x3");
    EXPECT_EQ(results.status, status) << variant;
    EXPECT_GT(results.rows.at(0).at("median_s"), 0) << variant;
  }
}

}  // namespace
}  // namespace ladder::test
