// --kernel, from the command line.
#include <gmock/gmock.h>

#include <algorithm>

#include "common/opencl/build_log.hpp"
#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string examples = SOURCE_PATH "/docs/examples/";

TEST(UserKernel, EachTuningIsARowAndTheBestIsNamed) {
  const Results run = run_for_results(
      {BENCH_PATH, "--kernel=" + examples + "gemm.cl", "--shape=70x50x33", "--trans=NT", "--bias",
       "--beta=2", "--benchmark_filter=opencl/user", "--benchmark_min_time=3x"});
  EXPECT_EQ(run.status, 0) << run.err;
  // NVIDIA's OpenCL refuses the tuning with 512 work-items.
  ASSERT_EQ(run.rows.size(), run.err.contains("as compiled can have 256") ? 3U : 4U);
  for (const auto& row : run.rows) EXPECT_GT(row.at("speedup"), 0);

  const auto best = *std::min_element(
      run.rows.begin(), run.rows.end(),
      [](const auto& x, const auto& y) { return x.at("median_s") < y.at("median_s"); });
  const std::string name = best.at("name");
  EXPECT_THAT(run.out,
              HasSubstr("best tuning for each shape:\n  " + name.substr(0, name.rfind('/'))));
}

TEST(UserKernel, JoinsItsOwnLadderOnly) {
  const Outcome run = run_bench(
      {"--kernel=" + examples + "gemm_wrong.cl", "--suite=quick", "--benchmark_list_tests"});
  EXPECT_THAT(run.out, HasSubstr("Gemm/opencl/clblast/"));
  EXPECT_THAT(run.out, HasSubstr("Gemm/opencl/user_gemm_wrong/"));
  EXPECT_THAT(run.out, Not(testing::ContainsRegex("/cpu/|Transpose")));
}

TEST(UserKernel, AWrongOneGetsTheFirstBadElementAndNoTime) {
  const Results run =
      run_for_results({BENCH_PATH, "--kernel=" + examples + "gemm_wrong.cl", "--shape=70x50x33",
                       "--trans=NT", "--benchmark_filter=opencl/user"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, testing::ContainsRegex("C\\[0\\]\\[[0-9]+\\] is .*, expected"));
  EXPECT_FALSE(run.rows.at(0).contains("median_s"));
}

TEST(UserKernel, ACompileErrorHasTheFilesOwnLine) {
  const std::string path =
      write_scratch("typo.cl",
                    "/* two\n lines */\n#pragma ladder group_size 1\n#pragma ladder groups 1\n"
                    "__kernel void typo(GEMM_PARAMETERS) {\n  STORE(0, 0, missing);\n}\n");
  const Outcome run = run_bench({"--kernel=" + path, "--shape=1x1x1"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::ContainsRegex("typo.cl[:(]6.*missing"));
}

TEST(UserKernel, ALogThatIgnoresLineMarksIsRewritten) {
  EXPECT_EQ(opencl::with_marked_lines("<kernel>:1:2: note\n<kernel>:4:14: error: x\n  a ? b : c\n",
                                      "first\n#line 9 \"my file.cl\"\nninth\ntenth\n"),
            "<kernel>:1:2: note\nmy file.cl:10:14: error: x\n  a ? b : c\n");
}

TEST(UserKernel, OnlyTuningsThatTheDeviceAllowsAreRows) {
  const std::string path = write_scratch("limits.cl", R"(
#pragma ladder tune GROUP = 2, 4, 1000000
#pragma ladder tune ROOM = 4, 16000000
#pragma ladder require GROUP != 2
#pragma ladder group_size GROUP
#pragma ladder groups ceil(rows * columns / GROUP)
__kernel void limits(TRANSPOSE_PARAMETERS) {
  __local real room[ROOM];
  const uint row = get_global_id(0) / columns, column = get_global_id(0) % columns;
  if (row < rows) room[get_local_id(0)] = A(row, column);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row < rows) B(column, row) = room[get_local_id(0)];
})");
  const Outcome run =
      run_bench({"--kernel=" + path, "--shape=5x7", "--verify", "--benchmark_filter=opencl/user"});
  EXPECT_EQ(run.out,
            "ok      Transpose/opencl/user_limits.GROUP=4.ROOM=4/f32/5x7  error 0.0e+00\n"
            "1 of 1 rows are right.\n");
  EXPECT_THAT(run.err, HasSubstr("'require' is false"));
  EXPECT_THAT(run.err, HasSubstr("needs work-groups of 1000000"));
  EXPECT_THAT(run.err, HasSubstr("local memory"));
}

TEST(UserKernel, TheSoftmaxExampleJoinsItsOwnFormulaAndIsChecked) {
  const std::string kernel = "--kernel=" + examples + "softmax.cl";
  const Outcome listed = run_bench({kernel, "--shape=9x70", "--benchmark_list_tests"});
  EXPECT_THAT(listed.out, HasSubstr("Rows.softmax/opencl/tuned/"));
  EXPECT_THAT(listed.out, Not(testing::ContainsRegex("norm|Transpose")));

  const std::string filter = "--benchmark_filter=opencl/user.*=64";
  EXPECT_THAT(run_bench({kernel, "--shape=9x70", "--verify", filter}).out,
              HasSubstr("1 of 1 rows are right"));
  EXPECT_THAT(run_bench({kernel, "--expr=x/sum(x)", "--shape=9x70", "--verify", filter}).out,
              HasSubstr("wrong result on hard rows: row 0 (small integers), column 0 is"));
}

TEST(UserKernel, GetsTheArraysOfAnExpressionInTheirOrder) {
  const std::string flat = write_scratch("flat.cl", R"(
#pragma ladder group_size 1
#pragma ladder groups n
__kernel void flat(EXPRESSION_PARAMETERS) {
  OUTPUT(get_global_id(0)) = INPUT(0, get_global_id(0)) - INPUT(1, get_global_id(0));
})");
  const std::string dot = write_scratch("dot.cl", R"(
#pragma ladder group_size 1
#pragma ladder groups rows
__kernel void dot_each(ROWS_PARAMETERS) {
  const uint row = get_global_id(0);
  real total = 0;
  for (uint i = 0; i < columns; ++i) total += INPUT(0, row, i) * INPUT(1, row, i);
  OUTPUT(row, 0) = total;
})");
  const Outcome run = run_bench({"--kernel=" + flat, "--kernel=" + dot, "--expr=real-n",
                                 "--expr=sum(w*x)", "--row-vector=w", "--shape=33", "--shape=20x7",
                                 "--verify", "--benchmark_filter=opencl/user"});
  EXPECT_THAT(run.out, HasSubstr("4 of 4 rows are right")) << run.err;
}

TEST(UserKernel, AFormulasKernelMustSayWhichItIs) {
  const auto error_of = [](const std::string& line, const std::string& parameters) {
    const std::string text = "#pragma ladder group_size 1\n#pragma ladder groups 1\n" + line +
                             "\n__kernel void mine(" + parameters + ") {}";
    const Outcome run = run_bench({"--kernel=" + write_scratch("which.cl", text)});
    EXPECT_EQ(run.status, 2);
    return run.err;
  };
  const std::string gelu = "#pragma ladder formula Expression.gelu";
  EXPECT_THAT(error_of("", "ROWS_PARAMETERS"), HasSubstr("needs --expr"));
  EXPECT_THAT(error_of(gelu, "ROWS_PARAMETERS"), HasSubstr("is not one of Rows.softmax"));
  EXPECT_THAT(error_of(gelu, "GEMM_PARAMETERS"), HasSubstr("line 3: formula is not for Gemm"));
}

}  // namespace
}  // namespace ladder::test
