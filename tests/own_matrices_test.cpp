// --matrices
#include "kernels/gemm/own_matrices.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;

template <class Real = float>
std::string npy(const std::string& name, const std::string& shape, const std::vector<Real>& values,
                bool fortran = false, const std::string& type = sizeof(Real) == 4 ? "<f4" : "<f8") {
  const std::string header = fmt::format(
      "{:<117}\n", fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type,
                               fortran ? "True" : "False", shape));
  return write_scratch(name, std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header +
                                 std::string(reinterpret_cast<const char*>(values.data()),
                                             values.size() * sizeof(Real)));
}

// [1 2 3; 4 5 6] times [1 0; 0 1; 10 100]
void expect_the_product(const std::string& a, const std::string& b, const gemm::Descriptor& options,
                        const std::string& title) {
  const Problems problems =
      gemm::problems_of_files({.options = {{"matrices", {a + ',' + b}}}}, options);
  ASSERT_EQ(problems.size(), 1);
  EXPECT_EQ(problems[0]->title, title);
  EXPECT_EQ(problems[0]->shape, (Shape{2, 2, 3}));
  const HostArray c(4 * sizeof(float));
  std::ranges::copy(std::array{31.F, 302.F, 64.F, 605.F}, c.as<float>().begin());
  EXPECT_EQ(problems[0]->trials().back().check(c).at("error"), 0);
}

TEST(OwnMatrices, GiveOneProductInEitherOrderAndAnyFloat) {
  const std::string a = npy("a.npy", "2, 3", {1, 2, 3, 4, 5, 6});
  const std::string b = npy("b.npy", "3, 2", {1, 0, 0, 1, 10, 100});
  expect_the_product(a, b, {}, "Gemm.data");
  expect_the_product(npy<double>("af.npy", "2, 3", {1, 4, 2, 5, 3, 6}, true), b, {},
                     "Gemm.data.TN");
  expect_the_product(a, npy("bt.npy", "2, 3", {1, 0, 10, 0, 1, 100}), {.trans_b = true},
                     "Gemm.data.NT");
  expect_the_product(a, npy("btf.npy", "2, 3", {1, 0, 0, 1, 10, 100}, true), {.trans_b = true},
                     "Gemm.data");

  const Outcome run =
      run_bench({"--matrices=" + a + ',' + b, "--verify", "--benchmark_filter=cpu/tuned"});
  EXPECT_EQ(run.out,
            "ok      Gemm.data/cpu/tuned/f32/2x2x3  error 0.0e+00\n1 of 1 rows are right.\n");
  EXPECT_THAT(run_bench({"--matrices=" + a + ',' + b, "--benchmark_out=" + b}).err,
              HasSubstr("is an input"));
}

TEST(OwnMatrices, AResultNamesItsValuesAndNotTheirFiles) {
  const auto operands = [](const std::string& name, float last) {
    const std::string a = npy(name, "2, 2", {1, 2, 3, last});
    return run_for_results({BENCH_PATH, fmt::format("--matrices={0},{0}", a),
                            "--benchmark_filter=cpu/tuned", "--benchmark_min_time=1x"})
        .context.at("operands");
  };
  const std::string first = operands("a.npy", 4);
  EXPECT_EQ(operands("b.npy", 4), first);
  EXPECT_NE(operands("a.npy", 5), first);
}

TEST(OwnMatrices, WhatCannotBeUsedIsRefusedWithTheCause) {
  const std::vector<float> six{1, 2, 3, 4, 5, 6};
  const std::string a = npy("a.npy", "2, 3", six);
  const std::vector<std::pair<std::string, std::string>> cases{
      {a, "op(A) is 2 by 3, and op(B) is 2 by 3"},
      {a + ',' + a, "two files"},
      {scratch_path("absent.npy"), "No such file"},
      {write_scratch("text.npy", "1,2\n3,4\n"), "not a .npy file"},
      {write_scratch("both.npz", "PK\x03\x04...."), "archive"},
      {write_scratch("stub.npy", read_file(a).substr(0, 40)), "header is cut short"},
      {npy("short.npy", "3, 3", six), "6 values for 3 by 3"},
      {npy("huge.npy", "4294967296, 4294967296", six), "cut short"},
      {npy("vector.npy", "6,", six), "its shape is (6,)"},
      {npy("cube.npy", "1, 3, 2", six), "its shape is (1, 3, 2)"},
      {npy("empty.npy", "3, 0", six), "it is empty"},
      {npy("large.npy", "3, 2", std::vector<double>(6, 1e60), false, "<f8"),
       "1e+60 is too large for f32"},
      {npy("whole.npy", "3, 2", six, false, "<i4"), "it holds '<i4'"},
      {npy("swapped.npy", "3, 2", six, false, ">f4"), "it holds '>f4'"}};
  for (const auto& [b, cause] : cases) {
    const Outcome outcome = run_bench({fmt::format("--matrices={},{}", a, b)});
    EXPECT_EQ(outcome.status, 2) << b;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace ladder::test
