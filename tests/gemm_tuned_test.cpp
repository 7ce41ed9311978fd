// The kernels that `tuned` runs on a GPU, whatever the OpenCL device here is.
#include <gmock/gmock.h>

#include "kernels/gemm/check/float64.hpp"
#include "kernels/gemm/select/fma_plans.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/gemm.hpp"
#include "tests/support/program.hpp"

namespace ladder::gemm {
namespace {

using test::random_descriptor;

void expect_right(const Gemm& gemm, const Plan& plan, const Trial& trial) {
  if (std::ranges::none_of(portable_backends, test::device_of)) GTEST_SKIP() << "no OpenCL or CUDA";
  const Variant forced = make_variant<Gemm>({}, std::bind_front(prepare_plan, plan));
  for (const Backend backend : portable_backends) {
    Device* device = test::device_of(backend);
    if (device == nullptr) continue;
    EXPECT_NO_THROW(test::check(forced, gemm, *device, {trial}))
        << gemm.title << ' ' << testing::PrintToString(gemm.shape) << gemm.details << ' '
        << label_of(plan);
  }
}

void expect_right(const Descriptor& descriptor, const Plan& plan) {
  const Gemm gemm(descriptor);
  expect_right(gemm, plan, gemm.trials().back());
}

TEST(TunedSimulated, EveryTilingOnRandomProblems) {
  std::mt19937 random(3);
  for (const auto& [index, tiling] : std::views::enumerate(all_tilings())) {
    for (const std::size_t k_splits : {1, 2}) {
      Descriptor gemm = random_descriptor(random, 40);
      (k_splits == 1 ? gemm.n : gemm.m) += k_splits == 1 ? tiling.n : tiling.m;  // two tiles
      gemm.k += 2 * tiling.k;
      if (index >= 7) gemm = test::with_random_layout(gemm, random);  // the quick ones to simulate
      expect_right(gemm, PipelinedPlan{tiling, k_splits});
    }
  }
}

TEST(TunedSimulated, ManyPartsAreSharedOut) {
  expect_right({.m = 3, .n = 6, .k = 1100, .beta = 2, .bias = true},
               PipelinedPlan{all_tilings().back(), 70});
}

TEST(TunedSimulated, PartsThatAWorkItemCannotLoadAtOnceTakeTurns) {
  expect_right({1, 4, 301}, SkinnyPlan{1, 301});
}

TEST(TunedSimulated, SkinnyProductsOfEveryLayout) {
  std::mt19937 random(4);
  for (const auto& [gemm, plan] : std::vector<std::pair<Descriptor, SkinnyPlan>>{
           {{1, 1, 1}, {256, 1}},
           {{5, 1, 0}, {1, 1}},
           {{1, 68, 150}, {8, 1}},
           {{3, 37, 1100}, {32, 3}},
           {{.m = 19, .n = 8, .k = 70, .alpha = 0.5, .beta = 2, .bias = true}, {2, 1}},
           {{.m = 7, .n = 9, .k = 300, .trans_a = true, .trans_b = true, .bias = true}, {64, 1}},
           {{.m = 22, .n = 2, .k = 33, .trans_a = true, .beta = -1}, {16, 2}},
           {{.m = 41, .n = 3, .k = 204, .beta = 1}, {32, 1}},
           {{.m = 3, .n = 2, .k = 9004, .trans_b = true}, {256, 2, true}}}) {
    expect_right(gemm, plan);
    expect_right(test::with_random_layout(gemm, random), plan);
  }
}

TEST(TunedSimulated, SkinnyProductsInDoublesAreRoundedOnce) {
  for (const auto& [descriptor, plan] : std::vector<std::pair<Descriptor, SkinnyPlan>>{
           {{1, 1, 9001}, {256, 3, true}},
           {{.m = 5, .n = 37, .k = 301, .trans_b = true, .beta = 2}, {32, 1, true}},
           {{.m = 1, .n = 128, .k = 463, .trans_a = true}, {512, 1, true}},
           {{.m = 70, .n = 1, .k = 1024, .alpha = 0.5, .beta = 3, .bias = true}, {64, 1, true}},
           {{.m = 1, .n = 12, .k = 2100, .trans_b = true, .beta = 3, .bias = true},
            {2, 40, true}}}) {
    const Gemm gemm(descriptor, Distribution::normal);
    Trial trial = gemm.trials().back();
    const HostArray exact =
        in_float64(gemm, {trial.inputs[0], trial.inputs[1],
                          gemm.bias ? trial.inputs[2] : HostArray(), trial.initial_output});
    const std::vector<float> rounded(exact.as<const double>().begin(),
                                     exact.as<const double>().end());
    trial.check = [&](const HostArray& c) {
      EXPECT_THAT(c.as<const float>(), testing::ElementsAreArray(rounded));
      return Counters{};
    };
    expect_right(gemm, plan, trial);
  }
}

TEST(TunedSimulated, SmallKProductsOnRandomProblems) {
  std::mt19937 random(5);
  for (const SmallKPlan& plan : std::vector<SmallKPlan>{{8, 4}, {4, 2}, {8, 1}}) {
    expect_right(test::with_random_layout(random_descriptor(random, 48), random), plan);
    Descriptor large = random_descriptor(random, 48);
    large.m += 8 * plan.item_m;
    large.n = 64 * plan.item_n - 1 - 2 * (random() % 3);  // shifted into a third tile
    if (plan.item_m == 4) large.c_storage.stride = large.n + 2;
    expect_right(large, plan);
  }
}

TEST(TunedSimulated, TinyMatricesOnRandomProblems) {
  std::mt19937 random(6);
  for (const std::size_t rows : {32, 12, 8, 2, 1})
    expect_right(test::with_random_layout(random_descriptor(random, 31), random), DirectPlan{rows});
}

TEST(Limits, ARungThatDoesNotFitIsLeftOutAndTheRestAreRight) {
  if (test::device_of(Backend::opencl) == nullptr) GTEST_SKIP() << "needs OpenCL";
  if (test::run({"sh", "-c", "command -v oclgrind"}).status != 0) GTEST_SKIP() << "needs Oclgrind";
  const test::Outcome outcome =
      test::run({"oclgrind", "--max-wgsize", "64", "--local-mem-size", "16384", BENCH_PATH,
                 "--verify", "--shape=33x35x9",
                 "--benchmark_filter=opencl/(flat|naive|tiled|registers|pipelined|tuned)/"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, testing::HasSubstr("4 of 4 rows are right"));
  EXPECT_THAT(outcome.err,
              testing::HasSubstr("needs work-groups of 256, and the device allows 64"));
}

}  // namespace
}  // namespace ladder::gemm
