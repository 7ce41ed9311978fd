// The emulation of float64. Without Hopper, the host stands in for the INT8 kernel and the
// fallback.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>

#include "common/names.hpp"
#include "kernels/gemm/select/select.hpp"
#include "kernels/gemm/sm90/ozaki/passes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/gemm.hpp"

namespace ladder::gemm {
namespace {

template <class T>
std::vector<T> fetched(Device& device, const Buffer& buffer) {
  std::vector<T> values(buffer.bytes / sizeof(T));
  device.download(std::as_writable_bytes(std::span(values)), buffer);
  return values;
}

// What products.cu does, with its accumulators' places as the PTX manual gives them.
void multiply_planes(const Descriptor& gemm, Device& device, const ozaki::Workspace& workspace) {
  const auto a = fetched<std::int8_t>(device, workspace.a_planes);
  const auto b = fetched<std::int8_t>(device, workspace.b_planes);
  std::vector<std::uint8_t> c(workspace.c_planes.bytes);
  const std::size_t pitch = ozaki::pitch(gemm), planes = ozaki::moduli.size();
  for (std::size_t plane = 0; plane < planes; ++plane) {
    const int modulus = static_cast<int>(ozaki::moduli[plane]);
    for (std::size_t row = 0; row < gemm.m; ++row) {
      for (std::size_t column = 0; column < gemm.n; ++column) {
        const std::int8_t* const first = &a[(plane * gemm.m + row) * pitch];
        const int sum =
            std::inner_product(first, first + pitch, &b[(plane * gemm.n + column) * pitch], 0);
        const std::size_t tile = row / 128 * ceil_div(gemm.n, 256) + column / 256;
        const std::size_t warp = (tile * planes + plane) * 8 + row % 128 / 16;
        const std::size_t word = (warp * 32 + column % 256 / 8) * 32 + row % 8 * 4 + column % 8 / 2;
        c[word * 4 + row % 16 / 8 * 2 + column % 2] = (sum % modulus + modulus) % modulus;
      }
    }
  }
  device.upload(workspace.c_planes, std::as_bytes(std::span(c)));
}

// Checks the trial, and returns its error; or nothing if it fell back.
std::optional<double> emulate(const Gemm& gemm, const Trial& trial) {
  bool is_trusted = false;
  const auto prepare = [&](const Gemm&, Device& device, const Operands& operands) {
    const ozaki::Workspace workspace(gemm, device);
    const Launch split = ozaki::split(gemm, device, operands, workspace, {});
    const Launch reconstruct = ozaki::reconstruct(gemm, device, operands, workspace);
    const Launch plain =
        prepare_plan(candidates(gemm, device.info(), Math::fma).at(0), gemm, device, operands)
            .launch;
    return Prepared{[=, &gemm, &device, &is_trusted] {
      split();
      is_trusted = fetched<int>(device, workspace.is_trusted)[0] != 0;
      if (is_trusted) multiply_planes(gemm, device, workspace);
      reconstruct();
      if (!is_trusted) plain();
    }};
  };
  Counters counters = test::check(make_variant<Gemm>({}, prepare), gemm,
                                  *test::device_of(Backend::opencl), {trial});
  return is_trusted ? std::optional(counters["error"]) : std::nullopt;
}

class Ozaki : public testing::Test {
  void SetUp() override {
    const Device* device = test::device_of(Backend::opencl);
    if (device == nullptr || !device->info().has_f64) GTEST_SKIP() << "needs OpenCL with f64";
  }
};

Descriptor doubles(std::size_t m, std::size_t n, std::size_t k) {
  return {.m = m, .n = n, .k = k, .precision = Precision::f64};
}

// Of float64 in order, as a GPU's DGEMM sums.
double plain_error(const Gemm& gemm, const Trial& trial) {
  const auto a = trial.inputs[0].as<double>(), b = trial.inputs[1].as<double>();
  const HostArray c(gemm.results() * sizeof(double));
  for (std::size_t i = 0; i < gemm.results(); ++i) {
    double& sum = c.as<double>()[i] = 0;
    for (std::size_t term = 0; term < gemm.k; ++term)
      sum = std::fma(a[i / gemm.n * gemm.k + term], b[term * gemm.n + i % gemm.n], sum);
  }
  return trial.check(c).at("error");
}

TEST_F(Ozaki, HasAboutTheErrorOfPlainFloat64) {
  for (const std::size_t k : {1024, 3000, 8192, 32768}) {
    for (const Distribution input :
         {Distribution::uniform, Distribution::normal, Distribution::positive}) {
      const Gemm gemm(doubles(18, 14, k), input);
      const Trial trial = gemm.trials().back();
      EXPECT_LT(emulate(gemm, trial).value_or(1), 1.5 * plain_error(gemm, trial))
          << gemm.k << ' ' << name_of(input);
    }
  }
}

TEST_F(Ozaki, IsExactOnWholeNumbersAndRightInAnyLayout) {
  std::mt19937 random(1);
  for (int round = 0; round < 6; ++round) {
    Descriptor descriptor = test::random_descriptor(random, 12);
    descriptor.precision = Precision::f64;
    descriptor.k += 1000;
    (round % 2 == 0 ? descriptor.m : descriptor.n) += 260;
    descriptor = test::with_random_layout(descriptor, random);
    descriptor.batch = 1;
    const Gemm gemm(descriptor);
    const std::vector<Trial> trials = gemm.trials();
    EXPECT_TRUE(emulate(gemm, trials[0])) << round;
    EXPECT_FALSE(emulate(gemm, trials[1])) << round;  // sums of few terms
    EXPECT_TRUE(emulate(gemm, trials[2])) << round;
  }
}

// Two rows of A and three columns of B, as `a` and `b` change values from 1 to 2.
std::optional<double> emulate_with(const auto& a, const auto& b, std::size_t k = 2048) {
  const Gemm gemm(doubles(2, 3, k));
  const auto operand = [&](std::size_t count, const auto& change, const auto& term) {
    HostArray array = random_significands(Precision::f64, count, 1, static_cast<int>(count));
    for (std::size_t i = 0; i < count; ++i)
      array.as<double>()[i] = change(array.as<double>()[i], term(i));
    return array;
  };
  return emulate(gemm, gemm.trial("changed", {operand(2 * k, a, [&](auto i) { return i % k; }),
                                              operand(3 * k, b, [](auto i) { return i / 3; })}));
}

const auto unchanged = [](double value, std::size_t /*term*/) { return value; };

TEST_F(Ozaki, TheLongestRowsDoNotWrapRound) {
  for (int step = 0; step < 32; ++step) {
    const double value = std::exp2(step / 32.0);
    const auto equal = [=](double sign) { return [=](auto...) { return sign * value; }; };
    EXPECT_TRUE(emulate_with(equal(1), equal(step % 2 == 0 ? 1 : -1))) << value;
  }
}

TEST_F(Ozaki, FallsBackOnlyWhereTheRangeCallsForIt) {
  for (const double scale : {0.0, 1e-130, 1e130})
    EXPECT_TRUE(emulate_with([=](double value, auto) { return value * scale; }, unchanged))
        << scale;
  for (const double scale : {1e-320, 1e-160, 1e160, HUGE_VAL, double{NAN}})
    EXPECT_FALSE(emulate_with([=](double value, auto) { return value * scale; }, unchanged))
        << scale;
  // Each large value meets a small one, until rounding would leave nothing of those.
  for (int bits = 0; bits <= 60; ++bits) {
    const auto graded = [=](std::size_t parity) {
      return [=](double value, std::size_t term) {
        return term % 2 == parity ? std::ldexp(value, -bits) : value;
      };
    };
    const bool is_emulated = emulate_with(graded(0), graded(1)).has_value();
    if (bits <= 2 || bits >= 12) {
      EXPECT_EQ(is_emulated, bits <= 2) << bits;
    }
  }
  // A row that is exact but for one value, which is all that its column sees.
  EXPECT_FALSE(emulate_with([](auto, std::size_t term) { return term == 5 ? 1e-300 : 0x1p400; },
                            [](auto, std::size_t term) { return term == 5 ? 1.0 : 0; }));
}

TEST(OzakiSimulated, ThePassesStayWithinTheirBuffers) {
  if (test::device_of(Backend::opencl) == nullptr) GTEST_SKIP() << "needs OpenCL";
  const Gemm gemm(doubles(9, 3, 130));
  EXPECT_EQ(emulate(gemm, gemm.trials()[0]), 0);
}

TEST(OzakiOnHopper, IsRight) {
  Device* device = test::hopper();
  if (device == nullptr) GTEST_SKIP() << "needs Hopper";
  const Variant forced = make_variant<Gemm>({}, std::bind_front(prepare_plan, Plan(OzakiPlan())));
  std::mt19937 random(2);
  for (int round = 0; round < 12; ++round) {
    Descriptor descriptor = test::random_descriptor(random, round % 3 == 0 ? 2600 : 300);
    descriptor.precision = Precision::f64;
    descriptor.k += round == 1 ? 32'000 : 1000;
    descriptor = test::with_random_layout(descriptor, random);
    descriptor.batch = 1;
    const Gemm gemm(descriptor);
    EXPECT_NO_THROW(test::check(forced, gemm, *device, gemm.trials())) << round;
  }
}

}  // namespace
}  // namespace ladder::gemm
