// The choice of kernel and configuration, for a device that need not be here.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "kernels/gemm/problem.hpp"
#include "kernels/gemm/select/select.hpp"
#include "tests/support/nvidia.hpp"

namespace ladder::gemm {
namespace {

using test::h100;

template <class Kind>
Kind chosen(const Descriptor& gemm, Math math, const DeviceInfo& device = h100()) {
  return std::get<Kind>(candidates(gemm, device, math).at(0));
}

std::string kernel_for(const Descriptor& gemm, Math math, const DeviceInfo& device = h100()) {
  return kernel_of(label_of(candidates(gemm, device, math).at(0)));
}

void expect_to_cover_k(const Descriptor& gemm, std::size_t k_splits, std::size_t depth) {
  EXPECT_EQ(k_splits, ceil_div(gemm.k, depth));
  if (k_splits > 1) {  // their sums stay in L2
    EXPECT_LE(k_splits * gemm.results() * sizeof(float), 32U << 20);
  }
}

void expect_valid(const MmaPlan& plan, const Descriptor& gemm) {
  expect_to_cover_k(gemm, plan.k_splits, plan.warps_k * plan.depth);
  EXPECT_EQ(plan.depth % 16, 0);
  EXPECT_GE(plan.resident(), 1);
}

void expect_valid(const WgmmaPlan& plan, const Descriptor& gemm) {
  expect_to_cover_k(gemm, plan.k_splits, plan.depth);
  EXPECT_EQ(plan.depth % 32, 0);
  EXPECT_TRUE(plan.tile_n % 32 == 0 && plan.tile_n <= 128);
}

void expect_valid(const TensorPlan& plan, const Descriptor& gemm) {
  expect_to_cover_k(gemm, plan.k_splits, plan.depth);
  EXPECT_EQ(plan.depth % 64, 0);
  const bool by_boxes = !plan.swapped || (gemm.trans_a && !plan.copies(gemm, false));
  EXPECT_EQ(plan.ring.tile_n % (by_boxes ? 64 : 8 * plan.ring.cluster_m), 0);
  EXPECT_LE(plan.ring.tile_n, 256);
}

void expect_valid(const FusedPlan& plan, const Descriptor& gemm) {
  expect_to_cover_k(gemm, plan.k_splits, plan.cluster * plan.depth);
  EXPECT_EQ(plan.depth % 32, 0);
  EXPECT_TRUE(plan.tile_n % 8 == 0 && plan.tile_n <= 128);
  if (plan.resident) {
    EXPECT_EQ(plan.cluster * plan.k_splits, 1);
    EXPECT_GT(plan.matrices_at_once(gemm, test::h100()), 0);
  }
}

// An FMA kernel, whose error is within the contract of `split` only on short sums, or in doubles.
void expect_valid(const auto& plan, const Descriptor& gemm) {
  EXPECT_TRUE(gemm.k < 128 || std::min(gemm.m, gemm.n) == 2 ||
              plan.label().starts_with("skinny in f64"));
}

TEST(Select, EveryCandidateIsValidForAnyShapeAndCountOfMultiprocessors) {
  std::mt19937 random(1);
  const auto size = [&](double bits) {
    const auto any =
        static_cast<std::size_t>(std::exp2(std::uniform_real_distribution(0., bits)(random)));
    return random() % 2 == 0 ? any : round_up(any, 4);
  };
  for (int round = 0; round < 300; ++round) {
    Descriptor gemm{.m = 1 + size(17),
                    .n = 1 + size(17),
                    .k = 32 + size(21) / 4 * 4 + (round % 3 == 0 ? 1 : 0),
                    .trans_a = random() % 2 == 0,
                    .trans_b = random() % 2 == 0,
                    .batch = round % 4 == 0 ? size(10) : 1};
    SCOPED_TRACE(testing::Message() << gemm.m << 'x' << gemm.n << 'x' << gemm.k);
    DeviceInfo device = h100();
    device.compute_units = 16 + random() % 129;
    for (const Math math : {Math::split, Math::mma, Math::tensor}) {
      if (math == Math::tensor) gemm.precision = Precision::f16;
      const Plans plans = candidates(gemm, device, math);
      EXPECT_FALSE(plans.empty());
      for (const Plan& plan : plans)
        std::visit([&](const auto& any) { expect_valid(any, gemm); }, plan);
    }
  }
}

TEST(Select, GivesEachKindOfShapeItsTensorCoreKernel) {
  EXPECT_EQ(chosen<WgmmaPlan>({5000, 5000, 5000}, Math::split).tile_n, 128);
  EXPECT_TRUE(chosen<FusedPlan>({60, 6000, 3000}, Math::split).tall_is_b);
  EXPECT_FALSE(chosen<FusedPlan>({6000, 60, 3000}, Math::split).tall_is_b);
  EXPECT_TRUE(
      chosen<FusedPlan>({.m = 120, .n = 120, .k = 160, .batch = 2000}, Math::split).resident);
  EXPECT_EQ(kernel_for({61, 6001, 3001}, Math::split), "fused");
  EXPECT_EQ(kernel_for({4096, 4096, 64}, Math::split), "wgmma");
  EXPECT_EQ(kernel_for({100, 100, 100}, Math::split), "dmma");
  EXPECT_EQ(kernel_for({100, 100, 100}, Math::mma), "mma");
  EXPECT_EQ(chosen<MmaPlan>({100, 100, 100}, Math::split).k_splits, 1);
  EXPECT_GT(chosen<MmaPlan>({7, 9, 1'000'000}, Math::split).k_splits, 50);
}

TEST(Select, GivesFewRowsNarrowTilesWithBAsTheTallOperand) {
  const auto plan = chosen<TensorPlan>({.m = 20, .n = 8192, .k = 1024, .precision = Precision::f16},
                                       Math::tensor);
  EXPECT_TRUE(plan.swapped);
  EXPECT_LE(plan.ring.tile_n, 24);
}

// A stored plan names one by its label.
TEST(Select, StillOffersTheTensorPlansOfFormat1) {
  for (const Precision precision : {Precision::tf32, Precision::f16}) {
    std::vector<std::string> labels;
    for (const Plan& plan :
         candidates({.m = 50, .n = 2304, .k = 768, .precision = precision}, h100(), Math::tensor))
      labels.push_back(label_of(plan));
    EXPECT_THAT(labels, testing::IsSupersetOf({"wgmma 128x64, cluster 1x1, split-K 3",
                                               "wgmma 128x192, cluster 2x1",
                                               "wgmma 128x256, cluster 1x2"}));
  }
}

TEST(Select, KeepsDmmaFromCardsWithWeakFp64) {
  const auto offers_dmma = [](const std::string& name, int compute_capability) {
    DeviceInfo device = h100();
    device.name = name;
    device.compute_capability = compute_capability;
    return std::ranges::any_of(
        std::array<Descriptor, 3>{{{100, 100, 100}, {4096, 8, 4096}, {4096, 8, 8}}},
        [&](const Descriptor& gemm) {
          const Plans plans = candidates(gemm, device, Math::split);
          EXPECT_FALSE(plans.empty());
          return std::ranges::any_of(
              plans, [](const Plan& plan) { return label_of(plan).starts_with("dmma"); });
        });
  };
  EXPECT_TRUE(offers_dmma("NVIDIA H200", 90));
  EXPECT_FALSE(offers_dmma("NVIDIA H20-3e", 90));
  EXPECT_FALSE(offers_dmma("NVIDIA H800 PCIe", 90));
  EXPECT_FALSE(offers_dmma("NVIDIA GeForce RTX 4090", 89));
}

TEST(Select, StreamsFewRowsInDoublesWhereThoseAreQuickAndFit) {
  const auto streams = [](std::size_t m, const std::string& name) {
    DeviceInfo device = h100();
    device.name = name;
    return std::ranges::any_of(
        candidates({m, 4000, 4000}, device, Math::split),
        [](const Plan& plan) { return label_of(plan).starts_with("skinny in f64"); });
  };
  EXPECT_TRUE(streams(5, "NVIDIA H100"));
  EXPECT_FALSE(streams(6, "NVIDIA H100"));
  EXPECT_TRUE(streams(1, "NVIDIA H20"));
  EXPECT_FALSE(streams(2, "NVIDIA H20"));
}

TEST(Select, SplitsOnlyFromTheDepthWhereTheBoundAllowsIt) {
  const auto splits = [](const Descriptor& gemm, Math math) {
    return std::ranges::any_of(candidates(gemm, h100(), math), [](const Plan& plan) {
      const std::string kernel = kernel_of(label_of(plan));
      return kernel == "mma" || kernel == "wgmma" || kernel == "fused";
    });
  };
  for (const Math math : {Math::mma, Math::split}) {
    EXPECT_TRUE(splits({500, 500, 32}, math));
    EXPECT_FALSE(splits({500, 500, 31}, math));
    EXPECT_FALSE(splits({4096, 2, 0}, math));
    EXPECT_TRUE(chosen<SkinnyPlan>({4096, 1, 4096}, math).f64_sums);
  }
}

TEST(Select, LeavesShortSumsAndTinyMatricesToPlainFma) {
  EXPECT_EQ(kernel_for({5000, 5001, 8}, Math::split), "small-K");
  EXPECT_EQ(kernel_for({.m = 8, .n = 8, .k = 8, .batch = 10'000}, Math::split), "direct");
}

TEST(Select, KeepsStripsShortWhereTinyMatricesAreTransposed) {
  const Descriptor gemm{
      .m = 12, .n = 7, .k = 22, .trans_a = true, .trans_b = true, .batch = 27'000};
  EXPECT_LE(chosen<DirectPlan>(gemm, Math::fma).item_rows, 8);
}

TEST(Select, PairsBlocksTheWayThatAddsNoWave) {
  EXPECT_EQ(chosen<WgmmaPlan>({33 * 128, 32 * 128, 4096}, Math::split).cluster_n, 2);
  EXPECT_EQ(chosen<WgmmaPlan>({32 * 128, 33 * 128, 4096}, Math::split).cluster_m, 2);
}

TEST(Select, StreamsSkinnyProductsAndSplitsOnlyTheDeepOnes) {
  EXPECT_EQ(chosen<SkinnyPlan>({7000, 1, 3000}, Math::fma).k_splits, 1);
  EXPECT_EQ(chosen<SkinnyPlan>({2, 90, 300}, Math::fma).k_splits, 1);
  EXPECT_GE(chosen<SkinnyPlan>({1, 1, 500'000}, Math::fma).k_splits, 32);
  EXPECT_EQ(kernel_for({7000, 9, 3000}, Math::fma), "pipelined");
}

TEST(Select, GivesShortSumsTilesThatFillTheDevice) {
  EXPECT_EQ(chosen<SmallKPlan>({60, 70, 8}, Math::fma).item_n, 1);
  EXPECT_EQ(chosen<SmallKPlan>({6000, 7001, 31}, Math::fma).item_n, 4);
  EXPECT_EQ(kernel_for({60, 70, 49}, Math::fma), "pipelined");
  EXPECT_EQ(kernel_for({60, 70, 0}, Math::fma), "pipelined");
}

TEST(Select, GivesDoublesLargeTilesWhoseSumsFitInRegisters) {
  const Descriptor gemm{.m = 5000, .n = 5000, .k = 5000, .precision = Precision::f64};
  DeviceInfo device = h100();
  device.backend = Backend::opencl;
  const Tiling tiling = chosen<PipelinedPlan>(gemm, Math::fma, device).tiling;
  EXPECT_GE(tiling.m * tiling.n, 64 * 128);
  EXPECT_EQ(tiling.item_m * tiling.item_n, 64);
}

TEST(Select, FillsTheDeviceBySplittingKOnlyWhenItMust) {
  const auto plan = [](const Descriptor& gemm) { return chosen<PipelinedPlan>(gemm, Math::fma); };
  EXPECT_EQ(plan({5000, 5000, 5000}).k_splits, 1);
  EXPECT_GE(plan({5000, 5000, 5000}).tiling.m, 64);
  EXPECT_GE(plan({30, 30, 400'000}).k_splits, 132);
  EXPECT_GT(plan({64, 64, 1024}).k_splits, 1);
  EXPECT_EQ(plan({.m = 64, .n = 64, .k = 1024, .batch = 1056}).k_splits, 1);
  EXPECT_LE(plan({12, 9000, 3000}).tiling.m, 16);
}

TEST(Select, StaysWithinADevicesLimits) {
  DeviceInfo small = h100();
  small.max_group_size = 64;
  small.local_memory_bytes = 16U << 10;
  const Tiling tiling = chosen<PipelinedPlan>({5000, 5000, 5000}, Math::fma, small).tiling;
  EXPECT_LE(tiling.group_size(), 64);
  EXPECT_LE(2 * tiling.k * (tiling.m + tiling.n) * sizeof(float), small.local_memory_bytes);
  EXPECT_EQ(kernel_for({5000, 1, 5000}, Math::fma, small), "pipelined");
  EXPECT_EQ(kernel_for({5000, 5000, 8}, Math::fma, small), "pipelined");
  small.local_memory_bytes = 1024;
  EXPECT_TRUE(candidates({5000, 5000, 5000}, small, Math::fma).empty());
}

TEST(Select, GivesEachCpuThreadItsOwnMatricesWhenThereAreMany) {
  const DeviceInfo cpu{.compute_units = 8};
  EXPECT_EQ(
      chosen<cpu::Plan>({.m = 23, .n = 23, .k = 23, .batch = 999}, Math::fma, cpu).batch_parts, 8);
  EXPECT_EQ(chosen<cpu::Plan>({.m = 999, .n = 999, .k = 999, .batch = 2}, Math::fma, cpu).threads(),
            8);
}

TEST(TensorRungs, SayWhatADeviceLacks) {
  const auto obstacle = [](const std::string& name, Precision precision, int compute_capability) {
    const Gemm gemm({.m = 64, .n = 64, .k = 64, .precision = precision});
    DeviceInfo device = h100();
    device.backend = Backend::opencl;
    device.compute_capability = compute_capability;
    const auto ladder = ladder_of(gemm, device.backend);
    return find_obstacle(**std::ranges::find(ladder, name, &Variant::name), gemm, device);
  };
  EXPECT_EQ(obstacle("split", Precision::f32, 80), std::nullopt);
  EXPECT_EQ(obstacle("split", Precision::f32, 75), "needs NVIDIA's tensor cores, from Ampere on");
  EXPECT_EQ(obstacle("split", Precision::f16, 90), "no f16 kernel");
}

}  // namespace
}  // namespace ladder::gemm
