// Each tile of the float64 kernel on a real GPU, with random sizes and layouts.
#include <gtest/gtest.h>

#include "kernels/gemm/plan.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/gemm.hpp"

namespace ladder::gemm {
namespace {

class TiledDmma : public testing::TestWithParam<unsigned> {};

TEST_P(TiledDmma, IsRight) {
  Device* device = test::device_of(Backend::cuda);
  if (device == nullptr || mma_obstacle(device->info())) GTEST_SKIP() << "needs Ampere or later";
  const std::size_t seed = GetParam();
  const std::array<TiledDmmaPlan, 8> layouts{{{32, 16, 2},
                                              {96, 48, 2},
                                              {128, 64, 2},
                                              {64, 128, 2},
                                              {16, 32, 1},
                                              {48, 96, 1},
                                              {64, 24, 4},
                                              {128, 56, 4}}};
  TiledDmmaPlan plan = layouts[seed % layouts.size()];
  plan.k_splits = 1 + seed % 3;
  std::mt19937 random(seed);
  Descriptor descriptor = test::random_descriptor(random, seed % 5 == 0 ? 8 : 300);
  if (seed % 7 == 0) descriptor.m += 2100;  // a second band of tiles
  descriptor.precision = Precision::f64;
  const Gemm gemm(test::with_random_layout(descriptor, random));
  const Variant forced = make_variant<Gemm>({}, std::bind_front(prepare_plan, Plan(plan)));
  EXPECT_NO_THROW(test::check(forced, gemm, *device, gemm.trials()))
      << gemm.title << ' ' << testing::PrintToString(gemm.shape) << gemm.details << ' '
      << label_of(plan);
}

INSTANTIATE_TEST_SUITE_P(Seeds, TiledDmma, testing::Range(0U, 48U));

}  // namespace
}  // namespace ladder::gemm
