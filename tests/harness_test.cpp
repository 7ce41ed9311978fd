// The parts that every operation relies on: statistics, inputs, devices and sampling.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "bench/sampler.hpp"
#include "bench/stage.hpp"
#include "common/backends.hpp"
#include "common/errors.hpp"
#include "common/statistics.hpp"
#include "common/stopwatch.hpp"
#include "kernels/gemm/problem.hpp"
#include "kernels/peak/problem.hpp"
#include "tests/support/devices.hpp"

namespace ladder {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Statistics, OfFiveSamples) {
  const Summary summary = summarize({40, 1, 3, 2, 4});
  EXPECT_EQ(summary.mean, 10);
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.least, 1);
  EXPECT_DOUBLE_EQ(summary.noise, 2.0 / 3);
  EXPECT_EQ(summarize({1, 2}).median, 1.5);
}

TEST(Inputs, AreSeededAndSpanTheirRange) {
  const auto draw = [](Distribution distribution, int seed) {
    const HostArray array = random_array(Precision::f32, 100'000, distribution, seed);
    return std::vector(array.as<float>().begin(), array.as<float>().end());
  };
  const std::vector<float> uniform = draw(Distribution::uniform, 1);
  EXPECT_EQ(uniform, draw(Distribution::uniform, 1));
  EXPECT_NE(uniform, draw(Distribution::uniform, 2));
  EXPECT_NEAR(std::ranges::min(uniform), -0.9995, 0.0005);
  EXPECT_NEAR(std::ranges::max(uniform), 0.9995, 0.0005);
  const std::vector<float> normal = draw(Distribution::normal, 1);
  EXPECT_NEAR(std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0), 100'000, 2000);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(draw(Distribution::sparse, 1), 0)), 90'000,
              500);
}

TEST(DeviceChoice, PrefersAGpuAndTakesAnIndexOrAName) {
  const std::vector<DeviceInfo> devices{{.index = "0.0",
                                         .name = "cpu-skylake",
                                         .platform = "Portable Computing Language",
                                         .compute_units = 256},
                                        {.index = "1.0",
                                         .name = "RTX 4090",
                                         .platform = "NVIDIA CUDA",
                                         .is_gpu = true,
                                         .compute_units = 128},
                                        {.index = "1.1",
                                         .name = "H100",
                                         .platform = "NVIDIA CUDA",
                                         .is_gpu = true,
                                         .compute_units = 132}};
  EXPECT_EQ(choose_device(devices).index, "1.1");
  EXPECT_EQ(choose_device(devices, "1.0").index, "1.0");
  EXPECT_EQ(choose_device(devices, "4090").index, "1.0");
  EXPECT_EQ(choose_device(devices, "portable").index, "0.0");
  EXPECT_THROW(choose_device(devices, "1"), BadRequest);
}

TEST(Devices, CountTheirMemoryAndRefuseTooMuch) {
  for (Device* device : test::devices()) {
    const std::size_t before = device->allocated_bytes();
    Buffer buffer = device->allocate(1000);
    EXPECT_EQ(device->allocated_bytes(), before + 1000);
    buffer = {};
    EXPECT_EQ(device->allocated_bytes(), before);
    EXPECT_THAT([&] { device->allocate(1ULL << 50); },
                ThrowsMessage<BadRequest>(HasSubstr("needs 1125899906842624 bytes")));
  }
}

// CLBlast launches several kernels for one product, and the clock must see them all.
TEST(Devices, TimeAllOfALaunchAsTheHostsClockDoes) {
  for (Device* device : test::devices()) {
    const std::size_t side = device->info().is_gpu ? 4096 : 1024;
    const gemm::Gemm gemm({side, side, side});
    const Stage stage(*device, gemm.footprint());
    for (const Buffer& input : stage.operands().inputs) device->fill(input, std::byte{0});
    const Launch launch =
        ladder_of(gemm, device->info().backend)[0]->prepare(gemm, *device, stage.operands()).launch;
    launch();
    double best_share = 0;
    for (int attempt = 0; attempt < 20 && best_share < 0.8; ++attempt) {
      const Stopwatch host;
      const double seconds = device->time(launch, Cache::hot);
      best_share = std::max(best_share, seconds / host.seconds());
    }
    EXPECT_GE(best_share, 0.8) << device->info().name;
    EXPECT_LE(best_share, 1.01) << device->info().name;
  }
}

TEST(Sampler, ContendersTakeTurns) {
  std::string order;
  const auto contender = [&](char name) {
    return Prepared{[&order, name] {
      if (!order.ends_with(name)) order += name;
    }};
  };
  const Prepared row = contender('r');
  const Prepared baseline = contender('b');
  const auto samples = sample_in_turn(*test::device_of(Backend::cpu), Cache::hot, {&row, &baseline},
                                      {.samples = 100});
  EXPECT_EQ(samples[0].size(), 100);
  EXPECT_FALSE(samples[1].empty());
  EXPECT_THAT(order, testing::StartsWith("rbrbrb"));
}

TEST(Sampler, NoBudgetIsSoShortThatOneTurnDecides) {
  const Prepared quick{[] {}};
  const Prepared slow{[] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }};
  for (const Budget& budget : {Budget{.seconds = 0, .warm_up_seconds = 0}, Budget{.samples = 5}}) {
    EXPECT_GE(sample_in_turn(*test::device_of(Backend::cpu), Cache::hot, {&quick, &slow}, budget)[1]
                  .size(),
              3);
  }
}

TEST(Sampler, APoolRunsOnlyDuringItsOwnTurns) {
  bool running = true;  // as the check leaves it
  const Prepared row{[&] { EXPECT_FALSE(running); }};
  Prepared baseline{[&] { EXPECT_TRUE(running); }};
  baseline.own_pool = {[&] { running = true; }, [&] { running = false; }};
  sample_in_turn(*test::device_of(Backend::cpu), Cache::hot, {&row, &baseline}, {.samples = 100});
  EXPECT_FALSE(running);
}

TEST(PeakSimulated, KernelsDoTheWorkThatTheyAreCreditedWith) {
  const peak::Copy copy(4112);
  test::expect_all_right(copy, copy.trials());
}

TEST(Peak, EveryGemmVariantHasACeilingThatRunsInItsPrecision) {
  const DeviceInfo h100{.backend = Backend::cuda,
                        .is_gpu = true,
                        .compute_capability = 90,
                        .compute_units = 132,
                        .local_memory_bytes = 227U << 10,
                        .max_group_size = 1024};
  for (std::size_t index = 0; index < names(Precision{}).size(); ++index) {
    const gemm::Gemm gemm({512, 512, 512}, static_cast<Precision>(index));
    for (const Variant* variant : ladder_of(gemm, Backend::cuda)) {
      if (find_obstacle(*variant, gemm, h100)) continue;
      const auto problem =
          peak::arithmetic_ceiling(variant->arithmetic, gemm.precision, h100).problem;
      EXPECT_EQ(find_obstacle(*ladder_of(*problem, Backend::cuda).at(0), *problem, h100),
                std::nullopt)
          << variant->name << ' ' << names(Precision{})[index];
    }
  }
}

TEST(Peak, FmaChainsHaveTheirFullLength) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const peak::Fma fma(1, precision);
    test::expect_all_right(fma, fma.trials());
  }
}

}  // namespace
}  // namespace ladder
