// What becomes of a user's kernel that is wrong, and of one that is right in an unusual way.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;

const std::string dot = "for (uint i = 0; i < k; ++i) sum += A(y, i) * B(i, x);";
const std::string store = "STORE(y, x, sum);";

// A work-item for each element, C(y, x). FAULT picks one of the bodies, so that one run tries them
// all.
Results run_bodies(const std::vector<std::string>& bodies, std::vector<std::string> flags) {
  std::string text = "#pragma ladder tune FAULT =";
  for (std::size_t i = 0; i < bodies.size(); ++i) text += fmt::format(" {}", i);
  text += R"(
#pragma ladder group_size 4, 4
#pragma ladder groups ceil(n / 4), ceil(m / 4)
#define COARSE(value) as_float(as_uint(value) & ~0x1FFFu)
__kernel void trial(GEMM_PARAMETERS) {
  const uint x = get_global_id(0), y = get_global_id(1);
  if (y >= m || x >= n) return;
  real sum = 0;
)";
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    text += fmt::format("#if FAULT == {}\n{{ {} }}\n#endif\n", i, bodies[i]);
  }
  flags.insert(flags.begin(), {BENCH_PATH, "--kernel=" + write_scratch("trial.cl", text + "}\n"),
                               "--benchmark_filter=opencl/user", "--benchmark_min_time=0.02"});
  return run_for_results(std::move(flags));
}

// Each body with the cause that its row must give, or with none if it must be timed.
void expect_verdicts(const std::vector<std::pair<std::string, std::string>>& cases,
                     const std::vector<std::string>& flags) {
  std::vector<std::string> bodies;
  bodies.reserve(cases.size());
  for (const auto& entry : cases) bodies.push_back(entry.first);
  const Results results = run_bodies(bodies, flags);
  ASSERT_EQ(results.rows.size(), cases.size()) << results.err;
  EXPECT_EQ(results.status, 1);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto& [body, cause] = cases[i];
    EXPECT_EQ(results.rows[i].contains("median_s"), cause.empty()) << body << results.rows[i];
    EXPECT_THAT(results.rows[i].value("error_message", ""), HasSubstr(cause)) << body;
  }
}

TEST(UserFaults, ALongSumHidesNoLowerPrecisionAndMayRunBackwards) {
  expect_verdicts(
      {{"for (uint i = 0; i < k; ++i) sum += COARSE(A(y, i)) * B(i, x);" + store, "few terms"},
       {"for (uint i = 0; i < k; ++i) sum += (i + 1 < k ? A(y, i) : COARSE(A(y, i))) * B(i, x);" +
            store,
        "few terms"},
       {"for (uint i = 0; i < k; ++i) sum += (i > 0 ? A(y, i) : COARSE(A(y, i))) * B(i, x);" +
            store,
        "few terms"},
       {"int whole = 0; for (uint i = 0; i < k; ++i) whole += A(y, i) * B(i, x); STORE(y, x, "
        "whole);",
        "few terms"},
       {"for (uint i = k; i > 0; --i) sum += A(y, i - 1) * B(i - 1, x);" + store, ""}},
      {"--shape=8x8x100000", "--input=integer"});
}

TEST(UserFaults, AKernelMustWriteItsOutputAndNothingElse) {
  expect_verdicts(
      {{dot + "if (y + 1 < m)" + store, "C[5][0] was not written"},
       {dot + "if (isnan(C(y, x)))" + store, "C[0][0] was not written"},
       {dot + store + "C(m + 1, n - 1) = 1;", "past the end of the output, 16380 bytes"},
       {dot + store + "c[-2 * (int)n] = 1;", "16384 bytes before the output"},
       {dot + store + "*(__global real*)&B(k + 1, 0) = 1;", "past the end of input 2"},
       {dot + store + "if (x + 1 == n) *(__global real*)&A(y, 0) = 9;", "changed input 1"},
       {dot + store, ""}},
      {"--shape=6x2048x5"});
}

TEST(UserFaults, AlphaHidesNothing) {
  for (const char* alpha : {"--alpha=0", "--alpha=1e-30"}) {
    expect_verdicts({{"STORE(y, x, A(y, 0) * B(0, x));", "with alpha 1"}, {dot + store, ""}},
                    {"--shape=6x7x5", "--beta=1", alpha});
  }
}

TEST(UserFaults, ALargeAlphaHidesNoBiasAndASmallBetaNoC) {
  const std::string bare = dot + "C(y, x) = alpha * sum;";
  for (const auto& [first, second] :
       {std::pair{"--bias", "--alpha=1e6"}, {"--beta=1e-6", "--alpha=1"}})
    expect_verdicts({{bare, "wrong result"}, {dot + store, ""}},
                    {"--shape=6x7x129", first, second});
}

TEST(UserFaults, AReadPastAnInputShowsEvenIfItIsMultipliedByZero) {
  expect_verdicts({{dot + "sum += 0 * B(k, x);" + store, "nan"}, {dot + store, ""}},
                  {"--shape=6x7x129"});
}

TEST(UserFaults, SmallValuesMayNotBeDropped) {
  expect_verdicts(
      {{"for (uint i = 0; i < k; ++i) if (fabs(A(y, i)) > 1e-5f) sum += A(y, i) * B(i, x);" + store,
        "few terms"},
       {"for (uint i = 0; i < k; ++i) if (fabs(B(i, x)) > 1e-5f) sum += A(y, i) * B(i, x);" + store,
        "few terms"}},
      {"--shape=2x2x4096"});
}

TEST(UserFaults, ACrashOrAnEndlessLoopCostsOnlyItsOwnRow) {
  const std::string endless = "for (volatile uint i = 0; i < k;) sum += i;";
  const Results results =
      run_bodies({dot + store, "c[(ulong)k << 42] = 1;", endless + store, dot + store},
                 {"--shape=6x7x5", "--timeout=8"});
  EXPECT_EQ(results.status, 1);
  ASSERT_EQ(results.rows.size(), 4);
  EXPECT_GT(results.rows[0].at("speedup"), 0);
  EXPECT_EQ(results.rows[1].at("error_occurred"), true);
  EXPECT_THAT(results.rows[2].value("error_message", ""), HasSubstr("did not end within 8 s"));
  EXPECT_GT(results.rows[3].at("speedup"), 0);
}

TEST(UserFaults, TheMacrosCaptureNoneOfTheKernelsNames) {
  const std::string own_names = R"(
      const uint depth = k, along = 0;
      const real m = 1, n = 2, alpha = 3, beta = 4, bias = 5, total = 6;
      real c = along;
      for (uint k = 0; k < depth; ++k) {
        const real a = A(y, k), b = B(k, x);
        c += a * b;
      }
      uint column = get_global_id(0);
      STORE(y, column++, c);)";
  const Results results = run_bodies({own_names}, {"--shape=6x7x5", "--trans=TT", "--bias",
                                                   "--beta=2", "--benchmark_filter=user"});
  EXPECT_EQ(results.status, 0) << results.out << results.err;
}

}  // namespace
}  // namespace ladder::test
