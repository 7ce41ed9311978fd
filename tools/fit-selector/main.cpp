// Fits the constants of GEMM's selector to measured times: see docs/plans.md.
#include <algorithm>
#include <cmath>
#include <span>

#include "common/backends.hpp"
#include "common/names.hpp"
#include "common/notice.hpp"
#include "common/numbers.hpp"
#include "kernels/gemm/select/fitted.hpp"
#include "tools/fit-selector/timings.hpp"

namespace ladder::gemm {
namespace {

struct Constant {
  const char* name;
  double& value;
  double first = value;
};

std::vector<Constant> constants_of(const DeviceInfo& device) {
#define FITTED(name, value) Constant{#name, fitted::name},
  if (device.is_gpu) {
    return {
#include "kernels/gemm/select/hopper.inc"
    };
  }
  return {
#include "kernels/gemm/select/cpu.inc"
  };
}

// Like a square near zero, but a wild point does not outweigh the rest.
double penalty(double log_ratio) { return std::hypot(log_ratio, 0.03); }

// An error that a problem's plans all share changes no choice, so it counts for less.
double misfit(const Timings& timings, const std::vector<Constant>& constants) {
  double total = 0;
  std::vector<double> errors;
  for (const auto& [gemm, plans] : timings.contests) {
    errors.clear();
    for (const auto& [plan, microseconds] : plans)
      errors.push_back(std::log(expected_us(plan, gemm, timings.device) / microseconds));
    const double shared =
        std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
    for (const double error : errors) total += penalty(error - 0.7 * shared);
  }
  // What the times do not determine stays as it was.
  for (const Constant& constant : constants)
    total += 0.2 * penalty(std::log(constant.value / constant.first));
  return total;
}

// A compass search, by factors, so that every constant stays positive.
void fit(const Timings& timings, const std::vector<Constant>& constants) {
  double least = misfit(timings, constants);
  for (double factor = 1.5; factor > 1.003;) {
    const double before = least;
    for (const Constant& constant : constants) {
      for (const double by : {factor, 1 / factor}) {
        const double old = std::exchange(constant.value, constant.value * by);
        const double found = misfit(timings, constants);
        found < least ? least = found : constant.value = old;
      }
    }
    if (least > before * 0.9999) factor = std::sqrt(factor);
  }
}

void report(std::string_view when, const Timings& timings) {
  double logs = 0;
  double worst = 1;
  for (const auto& [gemm, plans] : timings.contests) {
    const auto expected = [&](const Timing& of) {
      return expected_us(of.plan, gemm, timings.device);
    };
    const double ratio = std::ranges::min(plans, {}, expected).microseconds /
                         std::ranges::min(plans, {}, &Timing::microseconds).microseconds;
    logs += std::log(ratio);
    worst = std::max(worst, ratio);
  }
  notice("{}: the chosen plan takes {:.3f} times as long as the quickest, and at worst {:.2f}.\n",
         when, std::exp(logs / static_cast<double>(timings.contests.size())), worst);
}

std::vector<Constant> starting_with(const std::vector<Constant>& all,
                                    std::span<const std::string> prefixes) {
  std::vector<Constant> some;
  for (const std::string& prefix : prefixes) {
    const std::size_t before = some.size();
    std::ranges::copy_if(all, std::back_inserter(some), [&](const Constant& constant) {
      return std::string_view(constant.name).starts_with(prefix);
    });
    if (some.size() == before) throw BadRequest("no constant starts with '" + prefix + "'");
  }
  return some;
}

void run(std::span<const std::string> words) {
  constexpr auto usage =
      "usage: fit-selector time cpu|cuda [PRECISION...] SEED... >TIMES, or "
      "fit-selector fit TIMES [PREFIX...] >FILE.inc";
  if (words.size() >= 3 && words[0] == "time" && words[1] != "opencl") {
    std::vector<Precision> precisions;
    std::vector<std::uint32_t> seeds;
    for (const std::string& word : words.subspan(2)) {
      if (word.contains('f'))
        precisions.push_back(parse_name<Precision>(word));
      else
        seeds.push_back(parse_number<std::uint32_t>(word, 0, UINT32_MAX));
    }
    if (seeds.empty()) throw BadRequest(usage);
    if (precisions.empty()) precisions = {Precision::f32};
    const Survey found = survey(parse_name<Backend>(words[1]));
    if (found.devices.empty()) throw BadRequest(found.absence);
    return print_timings(time_plans(choose_device(found.devices), precisions, seeds));
  }
  if (words.size() < 2 || words[0] != "fit") throw BadRequest(usage);

  const Timings timings = read_timings(words[1]);
  const std::vector<Constant> constants = constants_of(timings.device);
  report("Before", timings);
  fit(timings, words.size() == 2 ? constants : starting_with(constants, words.subspan(2)));
  report("After", timings);
  fmt::print("// Written by fit-selector. docs/plans.md names the times.\n");
  for (const Constant& constant : constants)
    fmt::print("FITTED({}, {:.4g})\n", constant.name, constant.value);
}

}  // namespace
}  // namespace ladder::gemm

int main(int count, char** arguments) {
  try {
    ladder::gemm::run(std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const std::exception& error) {
    ladder::notice("error: {}\n", error.what());
    return 2;
  }
}
