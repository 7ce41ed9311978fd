// Every rung on every device, against values that do not come from our parser or our table.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "common/names.hpp"
#include "kernels/expression/formulas.hpp"
#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/portable/generator.hpp"
#include "tests/expression/arrays.hpp"
#include "tests/expression/random_tree.hpp"
#include "tests/support/devices.hpp"

namespace ladder::expression {
namespace {

using Columns = std::map<std::string, std::vector<double>>;
using test::expect_all_right;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr std::array precisions{Precision::f32, Precision::f64};

// A CPU's OpenCL takes most of a second over each new kernel, so the broad tests leave it out.
bool compiles_quickly(const Variant& /*variant*/, const DeviceInfo& device) {
  return device.backend != Backend::opencl || device.is_gpu;
}

bool quick_or_tuned(const Variant& variant, const DeviceInfo& device) {
  return compiles_quickly(variant, device) || variant.name == "tuned";
}

bool quick_or_one_kernel(const Variant& variant, const DeviceInfo& device) {
  return compiles_quickly(variant, device) || variant.step != baseline_step;
}

// With `ulps` of 0, even the sign of a zero must agree.
template <class Real>
bool agrees(Real result, Real expected, double ulps) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(expected)) return std::isnan(result);
  if (result == expected) return std::signbit(result) == std::signbit(expected);
  return ulps > 0 && std::isfinite(expected) &&
         std::abs(result - expected) <=
             ulps * Limits::epsilon() * std::abs(expected) + Limits::min();
}

void expect_values(const Expression& problem, const Columns& columns,
                   const std::vector<double>& expected, double ulps,
                   const test::VariantFilter& wanted) {
  Trial trial{.name = "known values"};
  for (const std::string& name : problem.program.arrays) {
    trial.inputs.push_back(test::array_of(columns.at(name), problem.precision));
  }
  trial.check = [&](const HostArray& output) {
    with_real(problem.precision, [&]<class Real>() {
      for (std::size_t i = 0; i < expected.size(); ++i) {
        const Real result = output.as<Real>()[i];
        if (agrees(result, static_cast<Real>(expected[i]), ulps)) continue;
        throw WrongResult(fmt::format("element {} is {}, not {}", i, result, expected[i]));
      }
    });
    return Counters{};
  };
  expect_all_right(problem, {trial}, wanted);
}

Expression problem_of(const std::string& text, Precision precision, std::size_t count,
                      Distribution input = Distribution::uniform) {
  return {{text, parse(text)}, precision, count, input};
}

// Every pair of awkward numbers in a and b, and a third beside them.
Columns awkward_columns(Precision precision) {
  std::vector<double> numbers{0.0,  1.0, 0.1,  0.5,   0.999, 2.0,  2.5, 3.0,
                              7.25, 50,  1e-7, 1e-40, 1e10,  3e38, inf};
  for (std::size_t i = numbers.size(); i-- > 0;) numbers.push_back(-numbers[i]);
  numbers.push_back(nan);
  if (precision == Precision::f32) {
    for (double& number : numbers) number = static_cast<float>(number);
  }
  Columns columns;
  for (std::size_t i = 0; i < numbers.size() * numbers.size(); ++i) {
    columns["a"].push_back(numbers[i % numbers.size()]);
    columns["b"].push_back(numbers[i / numbers.size()]);
    columns["c"].push_back(numbers[i * 7 % numbers.size()]);
  }
  return columns;
}

void expect_meaning(const Formula& formula, Precision precision, bool is_exact, auto value,
                    const test::VariantFilter& wanted) {
  const Columns columns = awkward_columns(precision);
  std::vector<double> expected;
  for (std::size_t i = 0; i < columns.at("a").size(); ++i) {
    expected.push_back(value(columns.at("a")[i], columns.at("b")[i], columns.at("c")[i]));
  }
  const Elementwise problem(formula, precision, expected.size());
  expect_values(problem, columns, expected, is_exact ? 0 : 16, wanted);
}

void expect_each_operator(Precision precision, const test::VariantFilter& wanted) {
  for (const Operator& entry : operators) {
    if (entry.binding == Binding::internal) continue;
    const auto meaning = std::ranges::find(test::meanings(), entry.name, &test::Meaning::name);
    ASSERT_NE(meaning, test::meanings().end()) << entry.name << " needs a meaning to be tested by";
    expect_meaning(elementwise(entry.id), precision, meaning->is_exact, meaning->value, wanted);
  }
}

void expect_random_trees(unsigned first_seed, unsigned trees, const test::VariantFilter& wanted) {
  for (unsigned seed = first_seed; seed < first_seed + trees; ++seed) {
    const test::Tree tree = test::TreeGrower(seed).grow(3 + seed * 7 % 60);
    const Expression problem =
        problem_of(tree.text, precisions.at(seed % 2), 1 + seed * 389 % 3000,
                   static_cast<Distribution>(seed % names(Distribution{}).size()));
    expect_all_right(problem, problem.trials(), wanted);
  }
}

bool on_cpu(const Variant& /*variant*/, const DeviceInfo& device) {
  return device.backend == Backend::cpu;
}

TEST(Operators, AreRightOnAwkwardNumbersInF32) { expect_each_operator(Precision::f32, {}); }

TEST(Operators, AreRightOnAwkwardNumbersInF64) { expect_each_operator(Precision::f64, {}); }

TEST(Operators, ModuloIsExactBesideWholeQuotients) {
  for (const Precision precision : precisions) {
    Columns columns;
    std::vector<double> expected;
    with_real(precision, [&]<class Real>() {
      for (const Real y : {0.1, -0.1, 3.0, -7.3, 1e-42, 0.0}) {
        for (const Real quotient : {0, 1, -1, 3, -10, 77, 12'345, -8'000'001}) {
          for (const Real towards : {-inf, double{quotient * y}, inf}) {
            const Real x = std::nextafter(quotient * y, towards);
            columns["a"].push_back(x);
            columns["b"].push_back(y);
            expected.push_back(test::python_modulo(x, y));
          }
        }
      }
    });
    expect_values({elementwise(Op::mod), precision, expected.size()}, columns, expected, 0, {});
  }
}

TEST(Operators, AnAngleIsRightBesideOneOfAnySize) {
  for (const Precision precision : precisions) {
    std::vector<double> angles{0, inf, nan};
    with_real(precision, [&]<class Real>() {
      for (auto angle = static_cast<Real>(1e-38); std::isfinite(angle);) {
        angles.push_back(angle);
        angle *= std::abs(angle) < 1e40 ? -2.3F : -1e9F;
      }
    });
    // Each pair fills a vector of sixteen.
    Columns columns;
    for (const double first : angles) {
      for (const double second : angles) {
        columns["a"].push_back(first);
        columns["a"].insert(columns["a"].end(), 15, second);
      }
    }
    for (const Op op : {Op::sin, Op::cos}) {
      std::vector<double> expected = columns["a"];
      for (double& value : expected) value = op == Op::sin ? std::sin(value) : std::cos(value);
      expect_values({elementwise(op), precision, expected.size()}, columns, expected, 4, {});
    }
  }
}

TEST(Operators, ConstantPowersAgreeWithPow) {
  for (const double exponent : {0.0, 1.0, 2.0, 3.0, 16.0, 0.5, 1.5, 0.3, -1.0, -0.5, -2.5, -15.0}) {
    const std::string text = fmt::format("a**{}", exponent);
    expect_meaning(
        {text, parse(text)}, Precision::f32, false,
        [=](double a, double, double) { return std::pow(a, double{static_cast<float>(exponent)}); },
        exponent == -2.5 ? quick_or_tuned : compiles_quickly);
  }
}

TEST(Expressions, HaveTheirKnownValues) {
  const std::vector<std::pair<std::string, double>> cases{
      {"a-b+c", 10},         {"a-b-c", -6},
      {"a/b*c", 16},         {"a**0", 1},
      {"a**0.5", 2},         {"a^2", 16},
      {"-a**2", -16},        {"2**3**2", 512},
      {"a*-b", -8},          {"12.5e-1*a", 5},
      {" a +  b ", 6},       {"-3%b", 1},
      {"1<a<3", 0},          {"a/0", inf},
      {"sqrt(-a)", nan},     {"safe_div(a,0)", 0},
      {"safe_sqrt(-a)", -4}, {"if(a>b and b>c, a, c)", 8},
      {"max(a,b)", 4},       {"min(a,b)", 2},
      {"float+out*n", 20},   {"a", 4},
      {"a*1e39", inf},       {"a+(0/0)", nan},
      {"a/-0", -inf},        {"a*1e-45/1e-45", 4},
      {"min(a,-1/0)", -inf},
  };
  Columns columns;
  for (const auto& [name, value] :
       {std::pair{"a", 4}, {"b", 2}, {"c", 8}, {"float", 4}, {"out", 2}, {"n", 8}}) {
    columns[name].assign(5, value);
  }
  for (const auto& [text, value] : cases) {
    expect_values(problem_of(text, Precision::f32, 5), columns, std::vector(5, value), 2,
                  quick_or_tuned);
  }
}

TEST(Expressions, TheSuitesOwnHaveTheirKnownValues) {
  expect_values({long_expression(), Precision::f32, 4},
                {{"a", {1, 4, 9, 2}}, {"b", {1, 2, 5, 7}}, {"c", {1, 8, 3, 9}}}, {12, -54, 304, 3},
                64, {});
  expect_values({gelu(), Precision::f64, 2}, {{"x", {1, -0.5}}},
                {0.8413447460685429, -0.15426876936299344}, 16, quick_or_tuned);
  expect_values({black_scholes(), Precision::f64, 1},
                {{"spot", {100}}, {"strike", {110}}, {"years", {2}}}, {14.578240608697115}, 256,
                quick_or_tuned);
}

TEST(Expressions, AreRightAtEveryKindOfLength) {
  for (const std::size_t count :
       {1, 2, 3, 4, 5, 63, 64, 65, 255, 1023, 1024, 1025, 4099, 100'003}) {
    const Expression problem(long_expression(), Precision::f32, count);
    expect_all_right(problem, problem.trials());
  }
}

TEST(Expressions, AreRightWhenLargerThanTheCache) {
  const std::size_t count = test::device_of(Backend::cpu)->info().cache_bytes / 12 + 37;
  for (const char* text : {"a-b", "min(a,b)"}) {
    const Expression problem = problem_of(text, Precision::f32, count);
    expect_all_right(problem, problem.trials(), on_cpu);
  }
}

TEST(Expressions, AreRightAtTheLimits) {
  std::string text = "a0";
  for (std::size_t k = 1; k <= max_operators; ++k) {
    text += fmt::format("{}a{}", "+*-"[k % 3], k * 7 % max_arrays);
  }
  const Expression problem = problem_of(text, Precision::f32, 301);
  expect_all_right(problem, problem.trials(), quick_or_tuned);
}

TEST(RandomExpressions, AreRightOnEveryDevice) { expect_random_trees(0, 6, quick_or_one_kernel); }

TEST(RandomExpressions, AreRightOnEveryInstructionSet) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const Precision precision : precisions) expect_each_operator(precision, on_cpu);
    expect_random_trees(100, 150, on_cpu);
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::size_t workspace_bytes(const Variant& variant, Device& device, std::size_t count) {
  const Expression problem(long_expression(), Precision::f32, count);
  const Buffer array = device.allocate(count * sizeof(float));
  const std::size_t before = device.allocated_bytes();
  const Prepared prepared = variant.prepare(problem, device, {{array, array, array}, array});
  return device.allocated_bytes() - before;
}

TEST(Workspace, GrowsOnlyForTheBaselinesPool) {
  constexpr std::size_t count = 1'000'000;
  for (Device* device : test::devices()) {
    const Expression problem(long_expression(), Precision::f32, count);
    for (const Variant* variant : ladder_of(problem, device->info().backend)) {
      const std::size_t growth =
          workspace_bytes(*variant, *device, 2 * count) - workspace_bytes(*variant, *device, count);
      EXPECT_EQ(growth, variant->step == baseline_step ? 2 * count * sizeof(float) : 0);
    }
  }
}

// Only three windows of the arrays cross the bus: the first, the one at 2^31 and the last.
void expect_right_past_32_bits(const Variant& variant, const Expression& problem, Device& device) {
  constexpr std::size_t window_bytes = 2 * Device::slice_alignment;
  const std::size_t bytes = problem.count * sizeof(float);
  const Operands operands{{device.allocate(bytes)}, device.allocate(bytes)};
  device.fill(operands.inputs[0], std::byte{0});
  device.fill(operands.output, std::byte{0xFF});
  std::map<std::size_t, HostArray> windows;
  for (const std::size_t offset :
       {std::size_t{0}, (sizeof(float) << 31U) - window_bytes / 2, bytes - bytes % window_bytes}) {
    const std::size_t length = std::min(window_bytes, bytes - offset) / sizeof(float);
    const HostArray& input = windows[offset] =
        random_integers(Precision::f32, length, 1, 99, offset);
    device.upload(device.slice(operands.inputs[0], offset, input.bytes()), input.as());
  }
  const Prepared prepared = variant.prepare(problem, device, operands);
  prepared.launch();
  for (const auto& [offset, input] : windows) {
    const HostArray output(input.bytes());
    device.download(output.as(), device.slice(operands.output, offset, output.bytes()));
    EXPECT_TRUE(std::ranges::equal(input.as<float>(), output.as<float>(), {},
                                   [](float a) { return 2 * a + 1; }))
        << name_of(device.info().backend) << '/' << variant.name << " at byte " << offset;
  }
}

TEST(Expressions, AreRightPast32BitsOfLength) {
  const Expression problem = problem_of("2*a+1", Precision::f32, (1ULL << 31U) + 100'003);
  const std::size_t bytes = problem.count * sizeof(float);
  bool ran = false;
  for (Device* device : test::devices()) {
    if (device->available_bytes() < 6 * bytes || device->info().max_buffer_bytes < bytes) continue;
    for (const Variant* variant : ladder_of(problem, device->info().backend)) {
      expect_right_past_32_bits(*variant, problem, *device);
      RecordProperty(fmt::format("{}_{}", name_of(device->info().backend), variant->name), "ran");
      ran = true;
    }
  }
  if (!ran) GTEST_SKIP() << "no device has " << 6 * bytes << " bytes to spare";
}

Variant variant_with(Plan plan) {
  return make_variant<Expression>(
      {}, [=](const Expression& problem, Device& device, const Operands& operands) {
        return prepare_generated(problem.program, problem.precision, problem.count, device,
                                 operands, plan);
      });
}

// Returns how many quotients are not IEEE's. None may be far off.
double misrounded(Device& device, const HostArray& dividends, const HostArray& divisors) {
  const auto x = dividends.as<float>();
  const auto y = divisors.as<float>();
  const auto check = [&](const HostArray& output) {
    double count = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      EXPECT_TRUE(agrees(output.as<float>()[i], x[i] / y[i], 2)) << x[i] << " / " << y[i];
      count += agrees(output.as<float>()[i], x[i] / y[i], 0) ? 0 : 1;
    }
    return Counters{{"misrounded", count}};
  };
  return test::check(variant_with({vector_walk, true}), problem_of("a/b", Precision::f32, x.size()),
                     device, {{.inputs = {dividends, divisors}, .check = check}})
      .at("misrounded");
}

TEST(QuickDivision, NearlyAlwaysRoundsCorrectly) {
  constexpr std::size_t count = 10'000'000;
  constexpr Precision f32 = Precision::f32;
  if (test::device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "no NVIDIA GPU";
  for (Device* device : test::devices()) {
    if (device->info().compute_capability == 0) continue;
    const Columns awkward = awkward_columns(f32);
    misrounded(*device, test::array_of(awkward.at("a"), f32), test::array_of(awkward.at("b"), f32));
    EXPECT_EQ(misrounded(*device, random_integers(f32, count, -999, 999, 1),
                         random_integers(f32, count, -999, 999, 2)),
              0);
    const double reals = misrounded(*device, random_array(f32, count, Distribution::lognormal, 1),
                                    random_array(f32, count, Distribution::normal, 2));
    RecordProperty("misrounded", static_cast<int>(reals));
    EXPECT_LT(reals, count / 1'000'000);
  }
}

// Each device would choose only some of them.
TEST(Simulated, EveryWalkIsRightAndStaysInsideItsArrays) {
  Device* device = test::device_of(Backend::opencl);
  if (device == nullptr) GTEST_SKIP() << "no OpenCL device";
  for (const Walk walk : {scalar_walk, vector_walk, simd_walk}) {
    const Variant variant = variant_with({walk});
    for (const std::size_t count : {1, 2, 3, 4, 15, 16, 17, 4099}) {
      const Expression problem = problem_of("a*b+abs(c)", Precision::f32, count);
      EXPECT_NO_THROW(test::check(variant, problem, *device, problem.trials()))
          << walk.name << ' ' << count;
    }
  }
}

}  // namespace
}  // namespace ladder::expression
