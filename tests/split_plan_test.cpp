// The choice of kernel and configuration, for a device that need not be here.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "common/arithmetic.hpp"
#include "kernels/gemm/tensor/plan.hpp"
#include "kernels/variant.hpp"
#include "tests/support/nvidia.hpp"

namespace ladder::gemm {
namespace {

using test::h100;

void expect_slices_to_cover_k(const Gemm& gemm, std::size_t slices, std::size_t slice_depth) {
  EXPECT_EQ(slices, ceil_div(gemm.k, slice_depth));
  if (slices > 1) {  // their sums stay in L2, and their count in 32 bits
    EXPECT_LE(slices * gemm.m * gemm.n * sizeof(float), 32U << 20);
  }
}

void expect_valid(const MmaPlan& plan, const Gemm& gemm) {
  expect_slices_to_cover_k(gemm, plan.slices, plan.warps_k * plan.depth);
  EXPECT_EQ(plan.depth % 16, 0);
  EXPECT_GE(plan.resident(), 1);
}

void expect_valid(const WgmmaPlan& plan, const Gemm& gemm) {
  expect_slices_to_cover_k(gemm, plan.slices, plan.depth);
  EXPECT_EQ(plan.depth * element_bytes(gemm.precision) % 128, 0);
  EXPECT_EQ(plan.tile_n * element_bytes(gemm.precision) % 128, 0);
  EXPECT_TRUE(gemm.precision != Precision::f32 || plan.tile_n <= 128);
}

void expect_valid(const FusedPlan& plan, const Gemm& gemm) {
  expect_slices_to_cover_k(gemm, plan.slices, plan.cluster * plan.depth);
  EXPECT_EQ(plan.depth % 32, 0);
  EXPECT_TRUE(plan.tile_n % 8 == 0 && plan.tile_n <= 128);
}

TEST(SplitPlan, IsValidForAnyShapeAndCountOfMultiprocessors) {
  std::mt19937 random(1);
  const auto size = [&](double bits) {
    const auto any =
        static_cast<std::size_t>(std::exp2(std::uniform_real_distribution(0., bits)(random)));
    return random() % 2 == 0 ? any : round_up(any, 4);
  };
  for (int round = 0; round < 2000; ++round) {
    const Parameters parameters{.m = 1 + size(17),
                                .n = 1 + size(17),
                                .k = least_split_k + size(21) / 4 * 4 + (round % 3 == 0 ? 1 : 0),
                                .trans_a = random() % 2 == 0,
                                .trans_b = random() % 2 == 0};
    SCOPED_TRACE(testing::Message() << parameters.m << 'x' << parameters.n << 'x' << parameters.k);
    DeviceInfo device = h100();
    device.compute_units = 16 + random() % 129;
    const Gemm gemm(parameters);
    const Gemm halves(parameters, Precision::f16);
    if (const auto plan = plan_on_hopper(gemm, device)) {
      std::visit([&](const auto& any) { expect_valid(any, gemm); }, *plan);
    }
    expect_valid(plan_mma(gemm, device), gemm);
    expect_valid(plan_wgmma(halves, device), halves);
  }
}

TEST(SplitPlan, GivesEachKindOfShapeItsKernel) {
  const auto plan = [](std::size_t m, std::size_t n, std::size_t k) {
    return plan_on_hopper(Gemm({m, n, k}), h100()).value();
  };
  EXPECT_EQ(std::get<WgmmaPlan>(plan(5000, 5000, 5000)).tile_n, 128);
  EXPECT_TRUE(std::get<FusedPlan>(plan(60, 6000, 3000)).tall_is_b);
  EXPECT_FALSE(std::get<FusedPlan>(plan(6000, 60, 3000)).tall_is_b);
  EXPECT_TRUE(std::holds_alternative<FusedPlan>(plan(61, 6001, 3001)));
  EXPECT_TRUE(std::holds_alternative<WgmmaPlan>(plan(4096, 4096, 64)));
  EXPECT_TRUE(std::get<MmaPlan>(plan(100, 100, 100)).in_doubles);
  EXPECT_FALSE(plan_mma(Gemm({100, 100, 100}), h100()).in_doubles);
  EXPECT_EQ(std::get<MmaPlan>(plan(100, 100, 100)).slices, 1);
  EXPECT_GT(std::get<MmaPlan>(plan(3, 5, 1'000'000)).slices, 50);
}

TEST(SplitPlan, LeavesShortSumsAndVectorsToPlainFma) {
  EXPECT_TRUE(worth_splitting(Gemm({32, 32, 32})));
  EXPECT_FALSE(worth_splitting(Gemm({32, 32, 31})));
  EXPECT_FALSE(worth_splitting(Gemm({4096, 4096, 100})));
  EXPECT_FALSE(worth_splitting(Gemm({4096, 1, 4096})));
}

TEST(SplitPlan, OnHopperLeavesFewerShapesToPlainFma) {
  EXPECT_FALSE(plan_on_hopper(Gemm({32, 32, 31}), h100()));
  EXPECT_FALSE(plan_on_hopper(Gemm({4096, 2, 0}), h100()));
  EXPECT_FALSE(plan_on_hopper(Gemm({4096, 1, 4096}), h100()));
  EXPECT_FALSE(plan_on_hopper(Gemm({500, 500, 40}), h100()));
  EXPECT_FALSE(plan_on_hopper(Gemm({5000, 5001, 40}), h100()));
  EXPECT_FALSE(plan_on_hopper(Gemm({500, 500, 60}), h100()));
  EXPECT_TRUE(plan_on_hopper(Gemm({500, 501, 60}), h100()));
  EXPECT_TRUE(plan_on_hopper(Gemm({5000, 5000, 40}), h100()));
  EXPECT_TRUE(plan_on_hopper(Gemm({4096, 2, 1}), h100()));
}

TEST(SplitPlan, PairsBlocksTheWayThatAddsNoWave) {
  EXPECT_EQ(plan_wgmma(Gemm({33 * 128, 32 * 128, 4096}), h100()).cluster_n, 2);
  EXPECT_EQ(plan_wgmma(Gemm({32 * 128, 33 * 128, 4096}), h100()).cluster_m, 2);
}

TEST(TensorRungs, SayWhatADeviceLacks) {
  const auto obstacle = [](const std::string& name, Precision precision, int compute_capability) {
    const Gemm gemm({64, 64, 64}, precision);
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
