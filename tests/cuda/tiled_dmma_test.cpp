// Each tile of the float64 kernel on a real GPU, with random sizes and layouts.
#include <gtest/gtest.h>

#include "kernels/gemm/plan.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/gemm.hpp"

namespace ladder::gemm {
namespace {

class TiledDmma : public testing::TestWithParam<unsigned> {};

TEST_P(TiledDmma, IsRight) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  const std::size_t seed = GetParam();
  const std::array<TiledDmmaPlan, 8> layouts{{{32, 16, 2, 2},
                                              {96, 48, 2, 2},
                                              {128, 64, 2, 2},
                                              {128, 128, 2, 4},
                                              {16, 32, 1, 4},
                                              {48, 96, 1, 4},
                                              {64, 24, 4, 1},
                                              {128, 56, 4, 1}}};
  TiledDmmaPlan plan = layouts[seed % layouts.size()];
  plan.k_splits = 1 + seed % 3;
  std::mt19937 random(seed);
  Descriptor descriptor = test::random_descriptor(random, seed % 5 == 0 ? 8 : 300);
  if (seed % 7 == 0) descriptor.m += 2100;                         // a second band of tiles
  if (seed % 11 == 0) descriptor.m += 2000, descriptor.n += 1500;  // several for each block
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
