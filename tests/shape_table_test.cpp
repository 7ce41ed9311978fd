#include <gmock/gmock.h>

#include <random>

#include "bench/cli/shape_text.hpp"
#include "bench/lists/workload.hpp"
#include "common/names.hpp"
#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

lists::Workload read(const std::string& text, Request request = {}) {
  request.lists = {write_scratch("shapes.csv", text)};
  return lists::read_workload(request);
}

std::vector<std::string> problems_in(const std::string& text, const Request& request = {}) {
  std::vector<std::string> all;
  for (const auto& problem : read(text, request).problems) {
    all.push_back(fmt::format("{} {} {}{}{}", problem->title, name_of(problem->precision),
                              shape_text(problem->shape), problem->details,
                              problem->calls > 1 ? fmt::format(" *{}", problem->calls) : ""));
  }
  return all;
}

TEST(ShapeTable, EveryWayOfSavingGivesTheSameShapes) {
  for (const char* text : {
           "m,n,k,trans_a,trans_b\n2,3,4,0,1\n50,6,0,1,0\n",
           "\xEF\xBB\xBFm;n;k;trans_a;trans_b\r\n2;3;4;0;1\r\n50;6;0;1;0",
           "K\tTrans B\tN\tnote\tTransA\tM\r4\tT\t3\ta, b\tN\t2\r0\tfalse\t6\t\tTRUE\t50\r",
           "\"My 5\" shapes, v2\n\n,,,,\n m , n , k ,trans_a,trans_b\n 2,3 ,4,no,yes\n\n,,,,\n# "
           "more\n50,6,0,Y,N,,\n",
           "layer,m,n,k,trans_a,trans_b\na,2,3,4,0,1\nb,5e+01,6.0E0,0,1,0\nTotal,52,9,4,1,1\n",
           "```\n| m | n | k | trans_a | trans_b "
           "|\n|--:|---|---|---|---|\n|2|3|4|0|1|\n|50|6|0|1|0|\n```",
           "sep=;\nm;n;k;trans_a;trans_b\n2,0;3,00;4.0;0,0;1,0\n50;6;0;1;0\n",
           "\"note\",\"m\",\"n\",\"k\",trans_a,trans_b\n\"a,\"\"b\"\"\nc\",\"2\",3,4,0,1\n#2,50,6,"
           "0,1,0\n",
           "layer,m,n,k,trans_a,trans_b\n#off,7,7,7,0,0\n# a, b, c, d, e, f, "
           "g\na,2,3,4,0,1\nb,50,6,0,1,0\n",
           "layer,m,n,k,trans,note,act\n#1x1,7,7,7,NN\n#k,n,m\na,2,3,4,NT,total,-\nb,50,6,0,TN,,N/"
           "A\n",
           "type,m,n,k,trans\nw1,2,3,4,NT\nd,50,6,0,TN\n",
           "m,n,k,trans_a,trans_b\n#7,7,7,0,0\n2,3,4,0,1\n50,6,0,1,0\n",
           "id;layer;m;n;k;trans_a;trans_b\n1;a;2;3;4;0;1\n2;b;5,00E+01;6;0;1;0\n;Total;;;;;\n",
           "|m|n|k|trans|\n|2|3|4|NT|\n|50|6|0|TN|\n|**Total**||||\n\nThat is all.\n",
           "From rocblas-bench -f gemm -m 9\n[0]:transA,transB,m,n,k\nN,T,2,3,4\nT,N,50,6,0\n",
           "m,n,k,trans,how\n2,3,4,NT,rocblas-bench -m 2\n50,6,0,TN,rocblas-bench -m 50\n",
           "m,n,k,A,B,C\n2,3,4,f32:row,f32:column,f32:row\n6,50,0,f32:column,f32:row,f32:column\n",
           "m,n,k,trans_a,trans_b\n2,3,4,0,1\nn,m,k,trans_a,trans_b\n6,50,0,1,0\n3,2,4,0,1\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_THAT(problems_in(text), ElementsAre(testing::StartsWith("Gemm.NT f32 2x3x4"),
                                               testing::StartsWith("Gemm.TN f32 50x6x0")));
  }
}

TEST(ShapeTable, EveryColumnThatChangesTheProblemCounts) {
  const std::string table =
      "Layer,B,M,K,N,tA,Transpose B,dtype,Bias,Activation,Alpha,Beta,lda,Calls,TFLOPs\n"
      "up,1,2,4,3,N,T,torch.bfloat16,3,GELU,1,0,,10,9\n"
      "scores,12,5,7,6,T,N,fp64,,none,0.5,1,8,,9\n"
      "again,1,2,4,3,N,T,bf16_r,True,gelu,1,0,4,5,9\n"
      "tiny,1,2,4,3,N,T,f8_r,,,1,0,,2,9\n"
      "gate,1,2,4,3,N,T,f32,,silu,1,0,,3,9\n";
  EXPECT_THAT(problems_in(table), ElementsAre("Gemm.NT.bias.gelu bf16 2x3x4 *15",
                                              "Gemm.TN.alpha.beta.lda f64 12x5x6x7 lda=8"));
  EXPECT_THAT(problems_in(table, {.has_precisions = true}),
              ElementsAre("Gemm.NT.bias.gelu f32 2x3x4 *15", HasSubstr(" f32 12x"),
                          "Gemm.NT f32 2x3x4 *2"));
  const lists::Workload workload = read(table);
  EXPECT_THAT(workload.notices,
              ElementsAre(testing::AllOf(HasSubstr("B as batch"), HasSubstr("Ignored: TFLOPs.")),
                          HasSubstr("want of f8_r"), HasSubstr("want of silu")));
  EXPECT_THAT(workload.context.at("workload"),
              testing::AllOf(HasSubstr("again\tGemm.NT.bias.gelu/bf16/2x3x4\t5\n"),
                             HasSubstr("gate\tno kernel for silu\t3\n")));
}

TEST(ShapeTable, AHeadingWithTwoMeaningsGoesByItsWholeColumn) {
  EXPECT_THAT(problems_in("type,B,layout,R,m,n,k\nconv,weights,row,7,2,3,4\n"),
              ElementsAre("Gemm f32 2x3x4"));
  EXPECT_THAT(problems_in("type,B,layout,m,n,k\nstrange,,,9,9,9\nhalf,5E0,TN,2,3,4\n"),
              ElementsAre("Gemm.TN f16 5x2x3x4"));
  EXPECT_THAT([] { read("layout,m,n,k\nRCR,1,2,3\nNT,1,2,3\n"); },
              ThrowsMessage<BadRequest>(HasSubstr("line 2: column trans")));
}

TEST(ShapeTable, TheComputeTypeCounts) {
  EXPECT_THAT(problems_in("m,n,k,dtype,compute_type\n1,1,1,,f64\n2,2,2,f16,f32\n3,3,3,f32,tf32\n"
                          "4,4,4,f32,CUBLAS_COMPUTE_32F_FAST_16F\n5,5,5,f32,CUBLAS_COMPUTE_32F\n"),
              ElementsAre("Gemm f64 1x1x1", "Gemm f16 2x2x2", "Gemm tf32 3x3x3", "Gemm f32 5x5x5"));
}

TEST(ShapeTable, StridesThatFitOnlyColumnsMakeItColumnMajor) {
  EXPECT_THAT(problems_in("transA,transB,m,n,k,lda,ldb,ldc\nT,N,2,9,4,4,4,2\n"),
              ElementsAre("Gemm.NT f32 9x2x4"));
}

const std::vector<std::pair<std::string, std::vector<std::string>>> logs{
    {"Validator,PT_VERSION,2.11.0\nGemmAndBiasTunableOp_Half_TN,tn_7_5_3_ld_3_3_7,Default,0.1\n"
     "GemmStridedBatchedTunableOp_float_NN,nn_4_6_8_B_2_ld_12_8_4,Gemm_1,0.1\n"
     "ScaledGemmTunableOp_Float8_e4m3fn_TN,tn_16_16_16_ld_16_16_16_rw_0,Default,0.1\n",
     {"Gemm.NT.bias f16 5x7x3", "Gemm.ldb f32 2x6x4x8 ldb=12"}},
    {"#!/bin/sh\n   3 ./rocblas-bench -f gemm -r d --transposeB T -m 7 -n 5 -k 3 --lda 6 --beta "
     "-1.0\n"
     "./rocblas-bench -f axpy -n 9\n"
     "rocblas-bench -f gemm_strided_batched -m 2 -n 2 -k 2 --stride_a 1 --stride_b 0 "
     "--batch_count=4\n"
     "hipblaslt-bench --sizem 8 -n 9 -k 4 --a_type f32_r --d_type f32_r --compute_type xf32_r "
     "--stride_c 0 --bias_vector --activation_type relu\n",
     {"Gemm.TN.beta f64 5x7x3 *3", "Gemm.stride_a f32 4x2x2x2 stride_a=0",
      "Gemm.bias.relu tf32 9x8x4"}},
    {"rocblas-bench -f gemm \\\n  -m7 -n5 \\\n  -k 3 --transposeA T # was -k 9\n"
     "2\t'/a b/rocblas-bench.exe'\t-m 1 -n 2 -k 3 | tail -n 9 && rocblas-bench -m 4 -n 5 -k 6 "
     "--math_mode 1\n"
     "rocblas-bench --yaml all.yaml\nrocblas-bench -f axpy -n 0\n",
     {"Gemm.NT f32 5x7x3", "Gemm f32 2x1x3 *2", "Gemm tf32 5x4x6 *2"}},
    {"$ hipblaslt-bench -m 7 -n 5 -k 3\n[0]:transA,m,n,k,hipblaslt-Gflops\nN,7,5,3,9\n",
     {"Gemm f16 5x7x3"}},
    {"[0]transA,m,n,k,hipblaslt-Gflops\n  T,7,5,3,9\n  --Solution index: "
     "4\n[1]:transA,m,n,k,hipblaslt-Gflops\nT,7,5,3,8\n"
     "Winner:\n[0]:transA,m,n,k,hipblaslt-Gflops\nT,7,5,3,9\n",
     {"Gemm.NT f32 5x7x3"}},
    {"echo 'rocblas-bench -m 9'\n3 cd x && rocblas-bench 2>/dev/null -f gemm ^\n -m 1 -n 2 -k 3 "
     "--batch_count 5\n"
     "2024 01 05 rocblas-bench -m 4 -n 5 -k 6\nrocblas-bench -f gemm $SIZES\n",
     {"Gemm f32 2x1x3 *3", "Gemm f32 5x4x6"}},
    {"hello\nMKL_VERBOSE DGEMM(T,N,7,5,3,0x1,0x2,3,0x3,3,0x4,0x5,7) 8.93ms CNR:OFF\n"
     "MKL_VERBOSE DGEMM(t,n,7,5,3,0x1,0x2,3,0x3,3,0x4,0x5,7) 1us\nMKL_VERBOSE SAXPY(1,2) 1us\n"
     "MKL_VERBOSE ZGEMM(N,N,1,1,1,0x1,0x2,1,0x3,1,0x4,0x5,1) 1us\n",
     {"Gemm.NT f64 5x7x3 *2"}},
    {"I! cuBLAS (v13) function cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t) called:\n"
     "i!  transa: type=cublasOperation_t; val=CUBLAS_OP_T(1)\ni!  m: type=int; val=7\n"
     "i!  n: type=int; val=5\ni!  k: type=int; val=3\ni!  alpha: type=void; val=POINTER (IN "
     "HEX:0x1)\n"
     "i!  Atype: type=cudaDataType_t; val=CUDA_R_16BF(14)\ni!  batchCount: type=int; val=6\n"
     "I! cuBLAS (v13) function cublasStatus_t cublasSaxpy_v2(cublasHandle_t) called:\n"
     "i!  n: type=int; val=99\n"
     "I! cuBLAS (v13) function cublasStatus_t cublasSgemm_v2(cublasHandle_t) called:\n"
     "i!  m: type=int; val=1\ni!  n: type=int; val=2\ni!  k: type=int; val=3\n"
     "i!Process=1; GPU=0; MathMode=CUBLAS_TF32_TENSOR_OP_MATH\n",
     {"Gemm.NT bf16 6x5x7x3", "Gemm tf32 2x1x3"}}};

TEST(ShapeLogs, AreReadAsColumnMajor) {
  for (const auto& [text, problems] : logs) EXPECT_EQ(problems_in(text), problems);
}

TEST(ShapeLogs, SeveralToolsShareAFileAndNoCallVanishes) {
  const std::string text =
      "MKL_VERBOSE SGEMM(N,N,0,5,3,0x1,0x2,1,0x3,3,0x4,0x5,1) 1us\n"
      "MKL_VERBOSE SGEMM(N,N,7,5,3,0x1,0x2,7,0x3,3,0x4,0x5,7) 1us\nMKL_VERBOSE DGEMM(N,N,7\n"
      "GemmTunableOp_float_NN, nn_4_6_8,Gemm_1,0.1\nGemmTunableOp_float_NN,nn_4_6_1\n"
      "I! cuBLAS (v13) function cublasStatus_t cublasSgemm_v2(cublasHandle_t) called:\n"
      "i!  m: type=int; val=1\n";
  EXPECT_THAT(problems_in(text), ElementsAre("Gemm f32 6x4x8", "Gemm f32 5x7x3"));
  EXPECT_THAT(
      read(text).notices,
      ElementsAre(HasSubstr("TunableOp and MKL_VERBOSE and the cuBLAS log"),
                  HasSubstr("3 of the entries: cut short"), HasSubstr("1 of the entries: empty")));
}

TEST(ShapeLogs, AnyDamageGivesProblemsOrABadRequest) {
  std::mt19937 random(1);
  std::vector<std::string> texts{
      "layer,B,m,n,k,trans,dtype,bias,lda,stride_c,count\na,2,3,4,5,NT,f16,1,9,12,3\n"};
  for (const auto& log : logs) texts.push_back(log.first);
  std::array<int, 2> outcomes{};
  for (int round = 0; round < 1500; ++round) {
    std::string text = texts[round % texts.size()];
    for (std::size_t edits = 1 + random() % 4; edits > 0; --edits) {
      const std::string letters = "09-_,; \"()=\n\xFF";
      text.replace(random() % text.size(), random() % 9, random() % 2 == 0 ? 1 : random() % 12,
                   letters[random() % letters.size()]);
    }
    try {
      read(text);
      ++outcomes[0];
    } catch (const BadRequest&) {
      ++outcomes[1];
    }
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(100)));
}

TEST(ShapeTable, TheResultHasTheCountsAndTheLayers) {
  const std::string path =
      write_scratch("model.csv", "name,m,n,k,count\nZ\xFCge,2,3,4,5\nb,2,3,4,1\n");
  const Results results = run_for_results(
      {BENCH_PATH, "--shapes=" + path, "--benchmark_filter=cpu/tuned", "--benchmark_min_time=2ms"});
  EXPECT_EQ(results.rows.at(0).at("count"), 6);
  EXPECT_THAT(results.context.at("workload").get<std::string>(),
              testing::EndsWith("ge\tGemm/f32/2x3x4\t5\nb\tGemm/f32/2x3x4\t1\n"));
}

TEST(ShapeTable, TheResultHasWhatANameLeavesOut) {
  EXPECT_EQ(read("m,n,k,lda,beta\n2,3,4,,\n2,3,4,9,0.5\n").context.at("workload_details"),
            "Gemm.beta.lda/f32/2x3x4\talpha=1 beta=0.5 lda=9\n");
}

TEST(ShapeTable, ABadTableIsRefusedWithItsLineAndCause) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no line names the columns m, n and k"},
      {"m,n\n1,2\n", "no line names the columns m, n and k"},
      {"m,n,k\n\n", "no shapes"},
      {"m,n,k,M\n1,2,3,4\n", "line 1: two columns are called m"},
      {"title\nm,n,k\n1,2,3\n\n1,x,3\n", "line 5: column n: 'x' is not a whole number"},
      {"note,m,n,k\n\"a\nb\",1,2,3\n,0,2,3\n", "line 4: column m: '0'"},
      {"m,n,k\n1,2\n", "line 2: it ends before column k"},
      {"rocblas-bench -m 8 -n 8 -k 8\nm,n,k\n1,x,3\n", "line 3: column n"},
      {"rocblas-bench -m 8 -n 8 -k", "line 1: column k"},
      {"m,n,k\n1,,3\n", "line 2: column n"},
      {"m,n,k\n1,024,2,3\n", "line 2: it has 4 cells"},
      {"m;n;k\n1.000;2;3\n", "thousands separator"},
      {"m,n,k\n1.5,2,3\n", "no decimals"},
      {"m,n,k\n1,2,3000000000\n", "to 2000000000"},
      {"m,n,k,lda\n9,9,9,8\n", "line 2: a row stride of 8 is too short"},
      {"m,n,k,trans_a\n1,2,3,0.1\n", "line 2: column trans_a: '0.1'"},
      {"m,n,k,trans_a\n1,2,3,-1\n", "line 2: column trans_a: '-1'"},
      {"\xFF\xFEm\0,\0n\0"s, "UTF-16"},
      {std::string(65 << 20, '\n'), "over 64 MiB"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { read(entry.first); }, ThrowsMessage<BadRequest>(HasSubstr(entry.second)));
  }
}

Outcome list_rows(const std::string& table, const std::string& filter) {
  return run_bench({"--shapes=" + write_scratch("shapes.csv", table), "--trans=NT",
                    "--benchmark_list_tests", "--benchmark_filter=" + filter});
}

TEST(ShapeTable, RepeatsRunOnceAndTheTableOutranksTheFlag) {
  EXPECT_EQ(list_rows("m,n,k,trans_a\n2,3,4,0\n2,3,4,1\n2,3,4,0\n", "cpu/tuned").out,
            "Gemm.NT/cpu/tuned/f32/2x3x4/manual_time\nGemm.TT/cpu/tuned/f32/2x3x4/manual_time\n");
}

TEST(ShapeTable, NeitherASlowRungNorAHugeShapeStopsTheRest) {
  const Outcome outcome =
      list_rows("m,n,k\n4000,4000,8000\n9000000,9000000,1\n", "cpu/(naive|tuned)");
  EXPECT_EQ(outcome.out, "Gemm.NT/cpu/tuned/f32/4000x4000x8000/manual_time\n");
  EXPECT_THAT(outcome.err, HasSubstr("Gemm.NT/cpu/naive"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("needs [0-9]+ bytes.*9000000x9000000x1"));
}

TEST(ShapeTable, AMissingFileIsABadRequest) {
  for (const std::string path : {"/no/such/shapes.csv", SOURCE_PATH}) {
    const Outcome outcome = run_bench({"--shapes=" + path});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--shapes: cannot read '" + path));
  }
}

}  // namespace
}  // namespace ladder::test
