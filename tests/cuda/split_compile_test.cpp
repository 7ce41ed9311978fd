// Every tensor-core kernel builds, for each architecture that it serves. This needs no GPU.
#include <gmock/gmock.h>

#include "kernels/gemm/problem.hpp"
#include "kernels/peak/tensor/problem.hpp"
#include "kernels/variant.hpp"
#include "tests/cuda/compile_only_device.hpp"
#include "tests/support/nvidia.hpp"

namespace ladder::gemm {
namespace {

using testing::ElementsAre;

struct Built {
  std::vector<std::string> kernels;
  std::size_t workspace_bytes;
};

Built prepare(const std::string& name, const Problem& problem, int compute_capability = 90) {
  DeviceInfo info = test::h100();
  info.compute_capability = compute_capability;
  test::CompileOnlyDevice device(info);
  const auto ladder = ladder_of(problem, Backend::cuda);
  (*std::ranges::find(ladder, name, &Variant::name))
      ->prepare(problem, device, {std::vector<Buffer>(3), {}});
  return {device.built, device.allocated_bytes()};
}

TEST(SplitBuilds, ForALargeShapeWithLittleMoreMemoryThanItsInputs) {
  const Gemm gemm({.m = 4097, .n = 4095, .k = 4093, .trans_a = true, .beta = 1, .bias = true});
  const Built built = prepare("split", gemm);
  EXPECT_THAT(built.kernels, ElementsAre("split_pass", "wgmma"));
  EXPECT_LT(built.workspace_bytes, (gemm.m + gemm.n) * gemm.k * sizeof(float) * 101 / 100);
}

TEST(SplitBuilds, ForSkinnyShapes) {
  EXPECT_THAT(prepare("split", Gemm({64, 8192, 2048})).kernels, ElementsAre("fused"));
  EXPECT_THAT(prepare("split", Gemm({8192, 64, 2048})).kernels, ElementsAre("fused"));
  EXPECT_THAT(prepare("split", Gemm({63, 8191, 2047})).kernels, ElementsAre("fused"));
  EXPECT_THAT(prepare("split", Gemm({7, 9, 500'000})).kernels, ElementsAre("mma", "split_k"));
  EXPECT_THAT(prepare("split", Gemm({1, 5, 500'000})).kernels, ElementsAre("skinny", "split_k"));
}

TEST(SplitBuilds, ForBatchesWithStridesAndAnActivation) {
  const auto kernels = [](std::size_t batch, std::size_t m, std::size_t n, std::size_t k,
                          Precision precision = Precision::f32) {
    const Gemm gemm({.m = m,
                     .n = n,
                     .k = k,
                     .beta = 1,
                     .bias = true,
                     .activation = Activation::gelu,
                     .batch = batch,
                     .a_storage = {k + 4},
                     .precision = precision});
    return prepare(precision == Precision::f32 ? "split" : "tensor", gemm).kernels;
  };
  EXPECT_THAT(kernels(8, 2048, 2048, 2048), ElementsAre("split_pass", "wgmma"));
  EXPECT_THAT(kernels(96, 1024, 64, 1024), ElementsAre("fused"));
  EXPECT_THAT(kernels(96, 1023, 63, 1023), ElementsAre("fused"));
  EXPECT_THAT(kernels(3, 8, 8, 50'000), ElementsAre("mma", "split_k"));
  EXPECT_THAT(kernels(9000, 8, 8, 8), ElementsAre("direct"));
  EXPECT_THAT(kernels(2, 64, 64, 50'000, Precision::f16), ElementsAre("mma", "split_k"));
  EXPECT_THAT(kernels(2, 256, 256, 50'000, Precision::f16),
              ElementsAre("realign", "tensor", "split_k"));
}

TEST(SplitBuilds, ForAmpereAndAda) {
  for (const int compute_capability : {80, 89}) {
    EXPECT_THAT(prepare("split", Gemm({4096, 4096, 4096}), compute_capability).kernels,
                ElementsAre("mma"));
  }
}

TEST(SplitBuilds, OnlyPlainKernelsForASmallK) {
  EXPECT_THAT(prepare("split", Gemm({512, 512, 31})).kernels, ElementsAre("small_k"));
}

TEST(TunedBuilds, ForFloat64OnTheTensorCoresOfHopperOnly) {
  const Gemm gemm({.m = 2047, .n = 2048, .k = 2049, .precision = Precision::f64});
  EXPECT_THAT(prepare("tuned", gemm).kernels, ElementsAre("tiled_dmma"));
  EXPECT_THAT(prepare("tuned", gemm, 89).kernels, ElementsAre("pipelined"));
}

TEST(SplitBuilds, ForFloat64OnlyPastTheCrossover) {
  const Gemm large({.m = 4097, .n = 4095, .k = 4093, .beta = 1, .precision = Precision::f64});
  const Built built = prepare("split", large);
  EXPECT_THAT(built.kernels,
              ElementsAre("residues", "verdict", "products", "reconstruct", "tiled_dmma"));
  EXPECT_LT(built.workspace_bytes, large.bytes_moved() * 3 / 2);
  const Gemm shallow({.m = 4096, .n = 4096, .k = 256, .precision = Precision::f64});
  EXPECT_THAT(prepare("split", shallow).kernels, ElementsAre("tiled_dmma"));
}

TEST(TensorBuilds, AndCopiesOnlyWhatItCannotReadInPlace) {
  const auto kernels = [](std::size_t k, Precision precision, bool trans_a = false,
                          bool trans_b = false) {
    return prepare("tensor", Gemm({.m = 2048,
                                   .n = 2048,
                                   .k = k,
                                   .trans_a = trans_a,
                                   .trans_b = trans_b,
                                   .precision = precision}))
        .kernels;
  };
  EXPECT_THAT(kernels(2048, Precision::f16), ElementsAre("tensor"));
  EXPECT_THAT(kernels(2047, Precision::bf16), ElementsAre("realign", "tensor"));
  EXPECT_THAT(kernels(2048, Precision::tf32), ElementsAre("tensor"));
  EXPECT_THAT(kernels(2048, Precision::tf32, true, true), ElementsAre("tensor"));
  EXPECT_THAT(kernels(2048, Precision::tf32, true), ElementsAre("realign", "tensor"));
}

TEST(TensorBuilds, AKernelThatNeedsNoCopyForASmallProduct) {
  for (const Precision precision : {Precision::f16, Precision::bf16}) {
    const Gemm odd({.m = 191, .n = 39, .k = 134, .precision = precision});
    EXPECT_THAT(prepare("tensor", odd).kernels, ElementsAre("mma"));
    const Gemm tiny({.m = 8, .n = 8, .k = 8, .batch = 10000, .precision = precision});
    EXPECT_THAT(prepare("tensor", tiny).kernels, ElementsAre("direct"));
  }
}

TEST(TensorBuilds, ItsCeiling) {
  const auto kernels = [](Precision precision, int compute_capability) {
    return prepare("tuned", peak::Tensor(precision), compute_capability).kernels;
  };
  for (const int compute_capability : {80, 90}) {
    for (const Precision precision :
         {Precision::f64, Precision::tf32, Precision::f16, Precision::bf16}) {
      EXPECT_THAT(kernels(precision, compute_capability), ElementsAre("repeat_product"));
    }
  }
  EXPECT_THAT(kernels(Precision::f16, 75), ElementsAre("repeat_product"));
}

}  // namespace
}  // namespace ladder::gemm
