// Row reductions: what the formulas mean, what the check notices, and every rung.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "bench/measure/stage.hpp"
#include "kernels/expression/formulas.hpp"
#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/rows/portable/generator.hpp"
#include "kernels/expression/rows/problem.hpp"
#include "kernels/expression/rows/reference.hpp"
#include "kernels/operation.hpp"
#include "tests/expression/arrays.hpp"
#include "tests/memory/disguise.hpp"
#include "tests/support/nvidia.hpp"

namespace ladder::expression {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Values = std::vector<double>;

constexpr Precision f32 = Precision::f32;
constexpr Precision f64 = Precision::f64;

Formula formula_of(const std::string& text) {
  return {.title = text, .written = parse(text), .row_vectors = {"w"}};
}

// Several folds in one pass, a kept term, a statistic, two matrices and a row vector.
const std::string busy = "(exp(x)*w-amin(y*w))/(sum(exp(x))+amax(abs(y-mean(y)))+1)";

void expect_right(const Rows& problem, const test::VariantFilter& wanted = {}) {
  test::expect_all_right(problem, problem.trials(), wanted);
}

// PoCL takes half a second for each kernel, so it gets few.
bool compiles_quickly(const Variant& /*variant*/, const DeviceInfo& device) {
  return device.backend == Backend::cpu || device.is_gpu;
}

bool on_cpu(const Variant& /*variant*/, const DeviceInfo& device) {
  return device.backend == Backend::cpu;
}

TEST(RowLanguage, FormulasMeanWhatTheySay) {
  const Values x{1, 2, 6, -4, 0, -2};
  const Values w{1, 10, 100};
  const std::vector<std::pair<std::string, Values>> cases{
      {"sum(x)", {9, -6}},
      {"mean(x)", {3, -2}},
      {"amax(x)-amin(x)", {5, 4}},
      {"x-amax(x)", {-5, -4, 0, -4, 0, -2}},
      {"sum(x-mean(x)>0.5)", {1, 1}},
      {"sum(sum(x)+1)", {30, -15}},
      {"sum(x*w)", {621, -204}},
      {"x+w", {2, 12, 106, -3, 10, 98}},
  };
  for (auto [text, expected] : cases) {
    std::vector inputs{test::array_of(x, f32), test::array_of(w, f32)};
    const Job job = Rows(formula_of(text), f32, 2, 3).job;
    inputs.resize(job.extents.size());
    ASSERT_EQ(job.elements(job.output_extent()), expected.size()) << text;
    const Reference reference = row_reference(job, inputs);
    EXPECT_NO_THROW(reference.check(test::array_of(expected, f32))) << text;
    expected.back() += 0.001;
    EXPECT_THROW(reference.check(test::array_of(expected, f32)), WrongResult) << text;
  }
}

TEST(RowLanguage, TooManyReductionsAreRefused) {
  std::string text = "x";
  for (std::size_t i = 0; i < max_reductions; ++i) text += "+sum(x)";
  EXPECT_NO_THROW(parse(text));
  EXPECT_THAT([&] { parse(text + "+amax(x)"); },
              ThrowsMessage<BadRequest>(HasSubstr("more reductions than the limit")));
}

// What the check says of a kernel in plain float32, or nothing if it passes. `kernel` rewrites a
// row, and any row vectors are applied after it.
std::string verdict(const Formula& formula, std::size_t rows, std::size_t columns,
                    const std::function<void(std::span<float>)>& kernel) {
  for (const Trial& trial : Rows(formula, f32, rows, columns).trials()) {
    const HostArray output(trial.inputs[0].bytes());
    std::ranges::copy(trial.inputs[0].as(), output.as().begin());
    for (std::size_t first = 0; first < rows * columns; first += columns) {
      const std::span row = output.as<float>().subspan(first, columns);
      kernel(row);
      for (std::size_t i = 0; i < columns; ++i) {
        if (trial.inputs.size() > 1) row[i] *= trial.inputs[1].as<float>()[i];
        if (trial.inputs.size() > 2) row[i] += trial.inputs[2].as<float>()[i];
      }
    }
    try {
      trial.check(output);
    } catch (const WrongResult& wrong) {
      return wrong.what();
    }
  }
  return "";
}

float total(std::span<const float> row) { return std::accumulate(row.begin(), row.end(), 0.0F); }

TEST(RowCheck, NoticesTheUsualFaultsOfASoftmax) {
  const auto judge = [](std::size_t rows, auto shift, std::size_t dropped) {
    return verdict(softmax(), rows, 1001, [&](std::span<float> row) {
      const float by = shift(row);
      for (float& x : row) x = std::exp(x - by);
      const float sum = total(row.first(row.size() - dropped));
      for (float& x : row) x /= sum;
    });
  };
  const auto from = [](float start) {
    return [=](std::span<float> row) {
      return std::accumulate(row.begin(), row.end(), start, std::ranges::max);
    };
  };
  for (const std::size_t rows : {1, 40}) {
    EXPECT_EQ(judge(rows, from(-INFINITY), 0), "");
    EXPECT_THAT(judge(rows, [](auto) { return 0.0F; }, 0), HasSubstr("overflow exp"));
    EXPECT_THAT(judge(rows, from(0), 0), HasSubstr("large negative values"));
    EXPECT_THAT(judge(rows, from(-INFINITY), 1), HasSubstr("small integers"));
  }
}

TEST(RowCheck, NoticesAVarianceTakenInOnePassOrAWrongEpsilon) {
  const auto judge = [](bool in_one_pass, float epsilon = 1e-5F) {
    return verdict(layer_norm(), 20, 768, [&](std::span<float> row) {
      const float mean = total(row) / 768;
      float squares = 0;
      for (const float x : row) squares += in_one_pass ? x * x : (x - mean) * (x - mean);
      const float variance = squares / 768 - (in_one_pass ? mean * mean : 0);
      for (float& x : row) x = (x - mean) / std::sqrt(variance + epsilon);
    });
  };
  EXPECT_EQ(judge(false), "");
  EXPECT_THAT(judge(true), HasSubstr("a large mean"));
  EXPECT_THAT(judge(false, 0.9e-5F), HasSubstr("tiny values"));
}

TEST(RowCheck, NoticesALostBitAndASkippedFirstColumn) {
  EXPECT_THAT(verdict(formula_of("x+sum(x)"), 20, 8192,
                      [](std::span<float> row) {
                        float sum = 0;
                        for (const float x : row)
                          sum += std::isfinite(x) && std::abs(x) < 2 && std::abs(x) > 0.5F
                                     ? std::round(x * 1024) / 1024
                                     : x;
                        for (float& x : row) x += sum;
                      }),
              HasSubstr("a few terms"));
  EXPECT_THAT(verdict(formula_of("x-amax(x)"), 20, 50'257,
                      [](std::span<float> row) {
                        const float most = std::accumulate(row.begin() + 1, row.end(), -INFINITY,
                                                           std::ranges::max);
                        for (float& x : row) x -= most;
                      }),
              HasSubstr("mostly -Inf"));
}

TEST(RowCheck, NoticesAMaximumThatDropsNan) {
  const auto kernel = [](std::span<float> row) {
    const float most = std::accumulate(row.begin(), row.end(), -INFINITY, std::fmaxf);
    for (float& x : row) x -= most;
  };
  EXPECT_THAT(verdict(formula_of("x-amax(x)"), 9, 50, kernel), HasSubstr("one NaN"));
}

TEST(RowCheck, ALongSumOfIntegersIsExact) {
  const Trial trial = Rows(row_sum(), f32, 1, 4'300'000).trials().front();
  const auto terms = trial.inputs[0].as<float>();
  EXPECT_GT(std::ranges::count(terms, 1), 500'000);
  EXPECT_NO_THROW(trial.check(test::array_of({total(terms)}, f32)));
  EXPECT_THROW(trial.check(test::array_of({total(terms) + 1}, f32)), WrongResult);
}

TEST(Rows, BuiltInFormulasAreRightOnEdgeShapes) {
  std::vector<Shape> shapes{{1, 1}, {300, 1}, {1, 2}, {301, 10}, {70, 33}, {19, 197}, {9, 1539}};
  if (test::device_of(Backend::cuda) != nullptr)
    shapes.insert(shapes.end(),
                  {{10, 4099}, {10, 30'001}, {3, 50'257}, {2, 262'144}, {1, 1'000'001}});
  for (const Shape& shape : shapes) {
    for (const Formula& formula : {softmax(), layer_norm(), rms_norm(), row_sum()})
      expect_right(Rows(formula, f32, shape[0], shape[1]), compiles_quickly);
    expect_right(Rows(formula_of(busy), f64, shape[0], shape[1]), compiles_quickly);
  }
}

TEST(Rows, EveryRungIsRightOnEveryDevice) {
  expect_right(Rows(softmax(), f32, 19, 37));
  expect_right(Rows(formula_of(busy), f64, 2, 33'001), test::ours);
}

TEST(Rows, OddFormulasAreRight) {
  for (const char* text :
       {"w", "w*2", "sum(1)", "sum(w)", "x**0+sum(x)", "sum(2*sum(x))", "x*(w+1)",
        "amax(exp(x))/sum(exp(x))", "log(sum(exp(x-amax(x))))+amax(x)"}) {
    for (const std::size_t columns : {5, 1000})
      expect_right(Rows(formula_of(text), f32, 11, columns), compiles_quickly);
  }
}

TEST(Rows, NegativeZerosMayAddUpToEitherZero) {
  for (const std::size_t columns : {2, 768})
    expect_right(Rows(formula_of("y/sum(x*(x>0))"), f32, 40, columns), compiles_quickly);
}

TEST(Rows, DivisorsWithNoNormalReciprocalAreRight) {
  const Rows problem(formula_of("x/amax(x)"), f32, 2, 2);
  const Values x{0x1p-140, 0x1p-141, 3e38, 1e38};
  const std::vector inputs{test::array_of(x, f32)};
  const Reference reference = row_reference(problem.job, inputs);
  const auto check = [&](const HostArray& output) { return reference.check(output); };
  test::expect_all_right(problem, {{.inputs = inputs, .check = check}}, compiles_quickly);
}

TEST(Rows, CpuRungsAreRightOnEveryInstructionSetAndPastTheCache) {
  const test::Disguise cacheless(*test::device_of(Backend::cpu),
                                 [](DeviceInfo& device) { device.cache_bytes = 0; });
  test::on_every_instruction_set([] {
    for (const Shape& shape : {Shape{1001, 3}, {401, 7}, {101, 29}, {9, 801}}) {
      expect_right(Rows(formula_of(busy), f32, shape[0], shape[1]), on_cpu);
      expect_right(Rows(formula_of(busy), f64, shape[0], shape[1]), on_cpu);
    }
  });
  expect_right(Rows(layer_norm(), f64, 1, 33'001), on_cpu);
}

TEST(Rows, ARowMayEndAnywhereInAVector) {
  const auto is_tuned = [](const Variant& variant, const DeviceInfo& device) {
    return !device.is_gpu && variant.name == "tuned";
  };
  for (std::size_t columns = 1; columns <= 18; ++columns)
    expect_right(Rows(formula_of("(x*w-amax(x))+sum(x)"), f32, 11, columns), is_tuned);
}

std::string random_text(std::mt19937& random, int depth) {
  if (depth == 0) return std::array{"x", "x", "y", "w", "1.5"}.at(random() % 5);
  const std::string first = random_text(random, depth - 1);
  if (random() % 2 == 0) {
    constexpr std::array calls{"sum", "mean", "amax", "amin", "abs", "tanh"};
    return fmt::format("{}({})", calls.at(random() % calls.size()), first);
  }
  const char symbol = "+-*/<"[random() % 5];
  const int other_depth = static_cast<int>(random() % depth);
  return fmt::format("({}{}{})", first, symbol,
                     random() % 4 == 0 ? "mean(" + first + ")" : random_text(random, other_depth));
}

TEST(Rows, RandomFormulasAreRightOnRandomShapes) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const Formula formula = formula_of(random_text(random, 4));
    const std::size_t rows = 1 + random() % 20;
    const std::size_t columns = 1 + random() % (2U << (seed % 11));
    expect_right(Rows(formula, seed % 4 == 0 ? f64 : f32, rows, columns),
                 [&](const Variant& variant, const DeviceInfo& device) {
                   return on_cpu(variant, device) ||
                          (variant.name == "tuned" && seed % (device.is_gpu ? 5 : 50) == 0);
                 });
  }
}

TEST(Rows, EveryLaunchGivesTheSameBits) {
  const Rows problem(softmax(), f32, 5, 40'000);
  const Trial trial = problem.trials().back();
  for (Device* device : test::devices()) {
    std::set<std::string> outputs;
    Stage stage(*device, problem.footprint());
    const Variant& tuned = *ladder_of(problem, device->info().backend).back();
    const Launch launch = tuned.prepare(problem, *device, stage.operands()).launch;
    stage.check(launch, {trial});
    for (int run = 0; run < 20; ++run) {
      std::string output(problem.footprint().output_bytes, '\0');
      launch();
      device->download(std::as_writable_bytes(std::span(output)), stage.operands().output);
      outputs.insert(output);
    }
    EXPECT_EQ(outputs.size(), 1);
  }
}

TEST(Rows, SimulatedGpuPlansAreRight) {
  Device* device = test::device_of(Backend::opencl);
  if (device == nullptr) GTEST_SKIP() << "no OpenCL device";
  const test::Disguise small_gpu(*device, [](DeviceInfo& info) {
    test::as_large_gpu(info);
    info.max_group_size = 64;
  });
  const std::vector<std::tuple<Formula, Shape, std::string>> cases{
      {formula_of(busy), {75, 11}, "staged"},
      {layer_norm(), {9, 1101}, "registers"},
      {formula_of("sum(x*w)-amax(x)"), {9, 128}, "registers"},
      {formula_of(busy), {9, 1300}, "parts="}};
  for (const auto& [formula, shape, kernel] : cases) {
    const Rows problem(formula, f32, shape[0], shape[1]);
    EXPECT_THAT(best_plan(problem.job, device->info()).label(), HasSubstr(kernel));
    expect_right(problem, test::tuned_on(*device));
  }
}

TEST(RowPlans, HoldTheWholeRowAtEveryWidth) {
  for (std::size_t columns = 1; columns <= 262'144; columns += 1 + columns / 50) {
    const RowPlan plan = best_plan(Rows(softmax(), f32, 1000, columns).job, test::h100());
    EXPECT_NE(plan.kernel, RowKernel::streaming) << columns;
    EXPECT_GE(plan.parts * plan.team * plan.vectors * plan.width,
              columns + plan.alignment - std::gcd(columns, plan.alignment));
    EXPECT_LE(plan.parts, plan.team) << columns;
  }
}

TEST(RowSuites, ASweepSpansTheWidths) {
  std::vector<std::size_t> widths;
  for (const Operation& operation : operations()) {
    for (const auto& problem : operation.problems({.suite = Suite::sweep, .seed = 3})) {
      if (problem->title.starts_with("Rows.")) widths.push_back(problem->shape[1]);
    }
  }
  ASSERT_EQ(widths.size(), 20);
  EXPECT_LE(std::ranges::min(widths), 64);
  EXPECT_GE(std::ranges::max(widths), 32'768);
}

}  // namespace
}  // namespace ladder::expression
