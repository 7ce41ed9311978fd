// Each tensor-core kernel on a real GPU, at shapes far smaller than those that would choose it.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "bench/measure/stage.hpp"
#include "common/names.hpp"
#include "kernels/gemm/select/select.hpp"
#include "kernels/gemm/sm80/mma.hpp"
#include "kernels/gemm/sm90/instructions.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/gemm.hpp"

namespace ladder::gemm {
namespace {

using test::matrix;

struct Case {
  Descriptor descriptor;
  Plan plan;

  friend std::ostream& operator<<(std::ostream& out, const Case& of) {
    return out << Gemm(of.descriptor).title << ' ' << name_of(of.descriptor.precision) << ' '
               << label_of(of.plan);
  }
};

// Every plan in all four transposes, of which two also have alpha, beta and a bias.
std::vector<Case> cases(const Shape& shape, const std::vector<Plan>& plans,
                        Precision precision = Precision::f32) {
  std::vector<Case> all;
  for (const Plan& plan : plans) {
    for (int form = 0; form < 4; ++form) {
      const bool full = form == 1 || form == 2;
      all.push_back({{shape[0], shape[1], shape[2], form / 2 == 1, form % 2 == 1, full ? -2. : 1,
                      full ? 3. : 0, full},
                     plan});
      all.back().descriptor.precision = precision;
    }
  }
  return all;
}

class TensorKernel : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    Device* device = test::device_of(Backend::cuda);
    if (device == nullptr) GTEST_SKIP() << "no CUDA device";
    const Plan& plan = GetParam().plan;
    const auto lacks = std::holds_alternative<MmaPlan>(plan) ? mma_obstacle : wgmma_obstacle;
    if (const Obstacle obstacle = lacks(device->info())) GTEST_SKIP() << *obstacle;
    stage_ = std::make_unique<Stage>(*device, gemm.footprint());
    prepared_ = prepare_plan(plan, gemm, *device, stage_->operands());
  }

  void expect_right(const Trial& trial) {
    EXPECT_NO_THROW(checked = stage_->check(prepared_.launch, trial));
  }

  // DMMA has nothing to fall back from.
  static bool splits() {
    const auto* plan = std::get_if<MmaPlan>(&GetParam().plan);
    return plan == nullptr || !plan->dmma;
  }

  // Checks normal inputs changed by `a(row, k, value)` and `b(column, k, value)`. Returns the share
  // that fell back.
  template <class ChangeA, class ChangeB>
  double fallback_with(const std::string& name, ChangeA a, ChangeB b) {
    const auto changed = [&](std::size_t rows, bool k_major, auto change, int seed) {
      const HostArray base = random_array(Precision::f32, rows * gemm.k, gemm.input, seed);
      return matrix(k_major ? rows : gemm.k, k_major ? gemm.k : rows, [&](auto y, auto x) {
        const auto [row, k] = k_major ? std::pair(y, x) : std::pair(x, y);
        return change(static_cast<int>(row), static_cast<int>(k),
                      base.as<float>()[row * gemm.k + k]);
      });
    };
    const auto zeros = [](std::size_t count) {
      return matrix(1, count, [](auto...) { return 0.F; });
    };
    expect_right(gemm.trial(
        name, {changed(gemm.m, !gemm.trans_a, a, 1), changed(gemm.n, gemm.trans_b, b, 2),
               zeros(gemm.bias ? gemm.n : 0), zeros(gemm.beta != 0 ? gemm.m * gemm.n : 0)}));
    return fallback();
  }

  double fallback() const { return splits() ? prepared_.counters().at("fallback") : 1; }
  double second_tier() const { return splits() ? prepared_.counters()["second_tier"] : 0; }
  static bool is_wgmma() { return std::holds_alternative<WgmmaPlan>(GetParam().plan); }

  const Gemm gemm{GetParam().descriptor, Distribution::normal};
  Counters checked;  // by the last trial

 private:
  std::unique_ptr<Stage> stage_;
  Prepared prepared_;
};

constexpr auto same = [](int /*row*/, int /*k*/, float value) { return value; };

auto times(float factor) {
  return [=](int /*row*/, int /*k*/, float value) { return value * factor; };
}

auto with_one(float special) {
  return [=](int row, int k, float value) { return row == 2 && k == 70 ? special : value; };
}

TEST_P(TensorKernel, IsRightAndFallsBackOnlyWhereItMust) {
  for (const Trial& trial : gemm.trials()) {
    expect_right(trial);
    if (gemm.precision == Precision::f32) {
      EXPECT_EQ(fallback(), splits() ? 0 : 1) << trial.name;  // or its check would prove nothing
      EXPECT_EQ(second_tier(), 0) << trial.name;
    }
  }
  if (gemm.precision != Precision::f32) return;

  const auto scaled_rows = [](int row, int /*k*/, float value) {
    return std::ldexp(value, row % 121 - 60);
  };
  const double none = splits() ? 0 : 1;
  EXPECT_EQ(fallback_with("scaled rows", scaled_rows, same), none);
  EXPECT_EQ(fallback_with("scaled columns", same, scaled_rows), none);
  EXPECT_EQ(fallback_with("zeros", times(0), same), none);
  EXPECT_EQ(fallback_with("tiny values", with_one(1e-20F), with_one(1e-25F)), none);
  const auto rectified = [](int /*row*/, int /*k*/, float value) { return std::fmax(value, 0.F); };
  EXPECT_EQ(fallback_with("half zeros", rectified, same), none);

  for (const float special : {INFINITY, NAN}) {
    for (const double share : {fallback_with("special in A", with_one(special), same),
                               fallback_with("special in B", same, with_one(special))}) {
      EXPECT_GT(share, 0);
      if (splits() && gemm.m > hopper_tile_m) {
        EXPECT_LT(share, 1);
      }
    }
  }
  const auto wide = [](int /*row*/, int k, float value) {
    return value * (k % 2 == 0 ? 0x1p40F : 0x1p-110F);
  };
  const auto odd_only = [](int /*row*/, int k, float value) { return k % 2 == 0 ? 0 : value; };
  EXPECT_EQ(fallback_with("wide rows", wide, odd_only), none);
  EXPECT_EQ(second_tier(), is_wgmma() ? 1 : 0);
  EXPECT_EQ(fallback_with("wide columns", odd_only, wide), none);
  EXPECT_EQ(second_tier(), is_wgmma() ? 1 : 0);
  const auto one_wide_row = [&](int row, int k, float value) {
    return row == 2 ? wide(row, k, value) : value;
  };
  EXPECT_EQ(fallback_with("one wide row", one_wide_row, odd_only), none);
  EXPECT_DOUBLE_EQ(second_tier(), is_wgmma() ? 16 / static_cast<double>(gemm.m) : 0);
  const auto decaying = [](int row, int k, float /*value*/) {
    return std::pow(0.5F, static_cast<float>(std::abs(row - k)));
  };
  EXPECT_EQ(fallback_with("decaying", decaying, decaying), none);
  EXPECT_EQ(fallback_with("subnormal inputs", times(0x1p-140F), times(0x1p30F)), none);
  EXPECT_EQ(fallback_with("subnormal results", times(0x1p-70F), times(0x1p-70F)), none);
  fallback_with("huge inputs", times(0x1p124F), times(0x1p-40F));
  fallback_with("huge results", times(0x1p55F), times(0x1p55F));
}

TEST_P(TensorKernel, SplitsSparseCancellingAndRectifiedData) {
  if (gemm.precision != Precision::f32) GTEST_SKIP() << "only float32 is split";
  const double none = splits() ? 0 : 1;
  const auto sparse = [](int /*row*/, int /*k*/, float value) {
    return value > 0.95F && value < 1 ? value : 0;
  };
  EXPECT_EQ(fallback_with("sparse", sparse, sparse), none);

  const auto near_one = [](int /*row*/, int /*k*/, float value) { return 1 + value / 2048; };
  const auto alternating = [&](int row, int k, float value) {
    return k % 2 == 0 ? near_one(row, k, value) : -near_one(row, k, value);
  };
  EXPECT_EQ(fallback_with("cancelling", alternating, near_one), none);

  // As after a GELU: half of the values are far too small for FP16 beside the rest.
  const auto tails = [](int /*row*/, int /*k*/, float value) {
    return value * (value < 0 ? 1e-10F : 1);
  };
  EXPECT_EQ(fallback_with("tails", tails, same), none);
  EXPECT_LE(second_tier(), 0.05);
}

// Here C is |A||B|, so `error` is the contract's own measure. Truncation always errs one way.
TEST_P(TensorKernel, KeepsItsContractOnTermsOfOneSign) {
  if (gemm.precision != Precision::f32) GTEST_SKIP() << "only float32 is split";
  const auto positive = [](int /*row*/, int /*k*/, float value) { return std::abs(value); };
  EXPECT_EQ(fallback_with("positive", positive, positive), splits() ? 0 : 1);
  EXPECT_LT(checked.at("error"), 0x1p-22);
}

INSTANTIATE_TEST_SUITE_P(
    Aligned, TensorKernel,
    testing::ValuesIn(cases({276, 204, 332},
                            {MmaPlan{64, 32, 1, 4, 1, 1, 336}, MmaPlan{32, 8, 1, 1, 8, 3, 16},
                             MmaPlan{32, 32, 1, 2, 2, 1, 176, true}, WgmmaPlan{96, 2, 1, 1, 384},
                             FusedPlan{true, 56, 8, 1, 64}, FusedPlan{false, 128, 1, 2, 192}})));

INSTANTIATE_TEST_SUITE_P(
    Unaligned, TensorKernel,
    testing::ValuesIn(cases({277, 203, 333},
                            {MmaPlan{48, 32, 1, 1, 8, 1, 48}, MmaPlan{16, 16, 1, 1, 4, 3, 32, true},
                             WgmmaPlan{64, 1, 2, 3, 128}, FusedPlan{true, 72, 3, 1, 128},
                             FusedPlan{false, 128, 1, 2, 192}})));

// Strides of 2 modulo 4, and fewer rows than there are combs.
INSTANTIATE_TEST_SUITE_P(Combs, TensorKernel,
                         testing::ValuesIn(cases({3, 302, 334}, {FusedPlan{true, 8, 2, 1, 192}})));

// Lines that are loaded two values at a time.
INSTANTIATE_TEST_SUITE_P(Even, TensorKernel,
                         testing::ValuesIn(cases({278, 202, 334},
                                                 {MmaPlan{48, 32, 1, 1, 8, 1, 48, true},
                                                  MmaPlan{32, 8, 4, 1, 2, 1, 176},
                                                  WgmmaPlan{64, 1, 1, 1, 384}})));
INSTANTIATE_TEST_SUITE_P(EvenFloat16, TensorKernel,
                         testing::ValuesIn(cases({278, 204, 202},
                                                 {MmaPlan{48, 32, 1, 1, 8, 1, 32},
                                                  MmaPlan{16, 16, 2, 2, 1, 1, 208, true}},
                                                 Precision::f16)));

// More tiles than blocks, and rows longer than split_pass.cu holds in registers.
INSTANTIATE_TEST_SUITE_P(Long, TensorKernel,
                         testing::Values(Case{{700, 800, 300}, WgmmaPlan{32, 1, 2, 1, 320}},
                                         Case{{150, 100, 9001}, WgmmaPlan{32, 1, 1, 1, 9024}},
                                         Case{{150, 100, 9001},
                                              FusedPlan{false, 104, 2, 1, 4512}}));

INSTANTIATE_TEST_SUITE_P(Float16, TensorKernel,
                         testing::ValuesIn(cases({280, 328, 200},
                                                 {TensorPlan{{128, 192, 2, 1}, false, 1, 256},
                                                  TensorPlan{{64, 256, 1, 2}, false, 1, 256},
                                                  TensorPlan{{64, 64, 1, 2}, true, 1, 256},
                                                  MmaPlan{32, 32, 1, 2, 2, 1, 112, true},
                                                  MmaPlan{64, 32, 1, 4, 1, 1, 208}},
                                                 Precision::f16)));
INSTANTIATE_TEST_SUITE_P(Bfloat16, TensorKernel,
                         testing::ValuesIn(cases({277, 203, 201},
                                                 {TensorPlan{{128, 64, 1, 2}, false, 2, 128},
                                                  TensorPlan{{64, 24, 1, 1}, true, 2, 128},
                                                  TensorPlan{{128, 48, 2, 1}, true, 1, 256},
                                                  MmaPlan{16, 16, 1, 1, 4, 2, 32, true},
                                                  MmaPlan{32, 16, 1, 1, 4, 1, 64}},
                                                 Precision::bf16)));
INSTANTIATE_TEST_SUITE_P(Tf32, TensorKernel,
                         testing::ValuesIn(cases({276, 204, 200},
                                                 {TensorPlan{{128, 256, 1, 1}, false, 1, 256},
                                                  TensorPlan{{64, 64, 1, 2}, false, 2, 128},
                                                  TensorPlan{{128, 256, 2, 1}, true, 1, 256},
                                                  TensorPlan{{64, 24, 1, 2}, true, 2, 128},
                                                  FusedPlan{true, 56, 2, 1, 128},
                                                  MmaPlan{32, 32, 1, 2, 2, 1, 112}},
                                                 Precision::tf32)));

// Each kernel on random layouts, with and without split-K. The sizes are aligned in two of three.
class AnyLayout : public testing::TestWithParam<int> {};

// Also with an Inf in the last matrix of A, and in the first a value that dwarfs its row.
void expect_right_on_any_data(const Gemm& gemm, const Plan& plan, Device& device) {
  SCOPED_TRACE(gemm.title + gemm.details + ' ' + label_of(plan));
  Stage stage(device, gemm.footprint());
  const Prepared prepared = prepare_plan(plan, gemm, device, stage.operands());
  const std::vector<Trial> trials = gemm.trials();
  EXPECT_NO_THROW(stage.check(prepared.launch, trials));
  if (!prepared.counters) return;
  EXPECT_EQ(prepared.counters().at("fallback"), 0);

  const std::vector<HostArray> inputs = gemm.trials().back().inputs;
  inputs[0].as<float>()[gemm.a().index(gemm.batch - 1, 3, 70)] = INFINITY;
  // Its neighbours are now too small for FP16.
  inputs[0].as<float>()[gemm.a().index(0, 150, 70)] = 0x1p50F;
  for (std::size_t column = 0; column < gemm.n; ++column)
    inputs[1].as<float>()[gemm.b().index(0, 70, column)] = 0;
  const Matrices special{inputs[0], inputs[1], inputs.back(), trials.back().initial_output};
  EXPECT_NO_THROW(stage.check(prepared.launch, gemm.trial("an Inf and an outlier", special)));
  EXPECT_GT(prepared.counters().at("fallback"), 0);
  EXPECT_EQ(prepared.counters().contains("second_tier"), std::holds_alternative<WgmmaPlan>(plan));
}

TEST_P(AnyLayout, IsRightAndFallsBackInTheRightMatrix) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  const std::vector<std::pair<Plan, Precision>> plans{
      {MmaPlan{32, 32, 2, 2, 1, 1, 336}, Precision::f32},
      {MmaPlan{32, 16, 1, 1, 4, 3, 32, true}, Precision::f32},
      {WgmmaPlan{96, 2, 1, 1, 384}, Precision::f32},
      {WgmmaPlan{64, 1, 2, 3, 128}, Precision::f32},
      {FusedPlan{true, 56, 3, 1, 128}, Precision::f32},
      {FusedPlan{false, 128, 1, 2, 192}, Precision::f32},
      {TensorPlan{{128, 128, 1, 1}, false, 1, 384}, Precision::f16},
      {TensorPlan{{64, 64, 2, 1}, true, 2, 192}, Precision::bf16},
      {TensorPlan{{128, 128, 1, 2}, false, 1, 384}, Precision::tf32},
      {TensorPlan{{128, 40, 1, 1}, true, 1, 384}, Precision::tf32},
      {MmaPlan{32, 16, 1, 1, 4, 3, 32, true}, Precision::f16}};
  const auto& [plan, precision] = plans[GetParam() % plans.size()];
  std::mt19937 random(GetParam());
  Descriptor descriptor = test::random_descriptor(random, 4);
  const std::size_t odd = random() % 3 == 0 ? 1 : 0;
  std::tie(descriptor.m, descriptor.n, descriptor.k) =
      std::tuple(280 + odd, 200 + 3 * odd, 328 + 2 * odd);
  descriptor.precision = precision;
  descriptor = test::with_random_layout(descriptor, random);
  expect_right_on_any_data(Gemm(descriptor), plan, *device);
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyLayout, testing::Range(0, 80));

// The reduced precisions also borrow kernels that are more precise.
class ReducedPrecision : public testing::TestWithParam<int> {};

TEST_P(ReducedPrecision, IsRightInEveryKernel) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  std::mt19937 random(GetParam());
  Descriptor descriptor = test::random_descriptor(random, GetParam() % 2 == 0 ? 20 : 150);
  descriptor.precision =
      std::array{Precision::tf32, Precision::f16, Precision::bf16}[GetParam() % 3];
  const Gemm gemm(test::with_random_layout(descriptor, random));
  const std::vector<Trial> trials = gemm.trials();
  Stage stage(*device, gemm.footprint());
  std::set<std::string> kernels;
  for (const Plan& plan : candidates(gemm, device->info(), Math::tensor)) {
    if (!kernels.insert(kernel_of(label_of(plan))).second) continue;
    EXPECT_NO_THROW(stage.check(prepare_plan(plan, gemm, *device, stage.operands()).launch, trials))
        << gemm.title << gemm.details << ' ' << label_of(plan);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ReducedPrecision, testing::Range(0, 30));

TEST(TensorKernels, TakeABatchWhoseMatricesStartAtEveryAlignment) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  for (int form = 0; form < 4; ++form) {
    const Gemm gemm({.m = 133,
                     .n = 37,
                     .k = 71,
                     .trans_a = form / 2 == 1,
                     .trans_b = form % 2 == 1,
                     .batch = 10});
    Stage stage(*device, gemm.footprint());
    const Prepared prepared =
        FusedPlan{false, 40, 1, 1, 96}.prepare(gemm, *device, stage.operands());
    EXPECT_NO_THROW(stage.check(prepared.launch, gemm.trials())) << gemm.title;
    EXPECT_EQ(prepared.counters().at("fallback"), 0);
  }
}

// Each block takes three or four matrices, so its ring of stages wraps round between them.
TEST(TensorKernels, StayResidentThroughABatch) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  for (int form = 0; form < 8; ++form) {
    const std::size_t odd = form / 4;
    const FusedPlan plan{form % 3 == 0, form % 2 == 0 ? 128U : 88U, 1, 1, 96, true};
    Descriptor gemm{172 + odd, 160 + odd, 72 + odd, form / 2 % 2 == 1, form % 2 == 1};
    gemm.beta = form % 3;
    gemm.bias = form % 3 == 1;
    gemm.batch = 3 * (device->info().compute_units / plan.tiles(gemm)) + 2;
    expect_right_on_any_data(Gemm(gemm), plan, *device);
  }
}

TEST(TensorKernels, TakeABatchDeeperThanAGrid) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  const Gemm gemm({.m = 4, .n = 4, .k = 128, .beta = 1, .batch = Grid::max_height + 2});
  const Trial trial = gemm.trials().back();
  Stage stage(*device, gemm.footprint());
  for (const Plan& plan :
       std::vector<Plan>{MmaPlan{16, 8, 1, 1, 4, 2, 16}, WgmmaPlan{32, 1, 1, 2, 64},
                         FusedPlan{true, 8, 2, 1, 64}, FusedPlan{true, 8, 1, 1, 128, true}}) {
    EXPECT_NO_THROW(stage.check(prepare_plan(plan, gemm, *device, stage.operands()).launch, trial))
        << label_of(plan);
  }
}

}  // namespace
}  // namespace ladder::gemm
