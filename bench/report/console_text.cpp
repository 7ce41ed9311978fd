#include "bench/report/console_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/backends.hpp"
#include "common/names.hpp"

namespace ladder {
namespace {

constexpr std::size_t widest_name = 50;
constexpr std::string_view columns = "{:>9}{:>7}{:>14}{:>6}{:>9}{:>8}{:>9}";

// Three digits and an SI prefix: "38.2 us", "1.44 TB/s".
std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes{"n", "u", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  value *= 1e9;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}{}", value, decimals, prefixes.at(prefix), unit);
}

std::string figures(const Run& run, bool one_time_unit) {
  const auto cell = [&](const char* counter, auto format) {
    return run.counters.contains(counter) ? format(run.counters.at(counter).value) : std::string();
  };
  const auto in = [](const char* unit) {
    return [=](double value) { return with_prefix(value, unit); };
  };
  const auto as = [](const char* pattern, double scale = 1) {
    return [=](double value) { return fmt::format(fmt::runtime(pattern), scale * value); };
  };
  const auto time = [&](double seconds) {
    if (!one_time_unit) return with_prefix(seconds, "s");
    return fmt::format("{:.4g} {}", seconds * GetTimeUnitMultiplier(run.time_unit),
                       GetTimeUnitString(run.time_unit));
  };
  const auto spread = [&](double share) {
    return as(share < 1 ? "{:.1f}%" : "{:.0f}%", 100)(share);
  };
  const auto times = [&](double ratio) {
    return as(ratio < 99.95 ? "{:#.3g}x" : "{:.0f}x")(ratio);
  };
  // A spread across repetitions means something only for the time.
  if (run.aggregate_name == "cv") return fmt::format("{:>9}", cell("median_s", as("{:.2f}%", 100)));
  if (run.aggregate_name == "stddev") return fmt::format("{:>9}", cell("median_s", time));
  return fmt::format(columns, cell("median_s", time), cell("noise", spread),
                     run.counters.contains("flops") ? cell("flops", in("FLOP/s"))
                                                    : cell("bytes_per_second", in("B/s")),
                     cell("peak_fraction", as("{:.0f}%", 100)), cell("speedup", times),
                     cell("error", as("{:.1e}")), cell("end_to_end_s", time));
}

}  // namespace

std::string cautions(const Counters& counters) {
  std::string text;
  for (const std::string name : {"emulated", "throttled", "ungated"}) {
    if (counters.contains(name)) text += " (" + name + ')';
  }
  const auto unchecked = counters.find("unchecked");
  if (unchecked != counters.end() && unchecked->second >= 0.01) {
    text += fmt::format(" ({:.0f}% unchecked)", 100 * unchecked->second);
  }
  return text;
}

ConsoleText::ConsoleText(const std::vector<Row>& rows, Context context, bool one_time_unit,
                         bool colour)
    : context_(std::move(context)),
      row_count_(rows.size()),
      one_time_unit_(one_time_unit),
      colour_(colour) {
  for (const Row& row : rows) name_width_ = std::max(name_width_, row.name.size());
  name_width_ = std::min(name_width_ + std::string_view("_median").size(), widest_name);
}

void ConsoleText::begin(const benchmark::BenchmarkReporter::Context& /*library_context*/) {
  for (const Backend backend : all_backends) {
    const std::string name(name_of(backend));
    if (!context_.contains(name + "_device")) continue;
    body += fmt::format("{:<7}{}, {}{} cache\n", name, context_[name + "_device"],
                        backend == Backend::cpu ? context_["cpu_threads"] + " threads, " : "",
                        context_[name + "_cache"]);
  }
  body += fmt::format("\n{:<{}}", "", name_width_) +
          fmt::format(columns, "median", "noise", "rate", "peak", "speedup", "error", "in+out") +
          fmt::format("{:>6}\n", "done");
}

void ConsoleText::add(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    std::string name = run.run_name.function_name;
    reported_.insert(name);
    if (!run.aggregate_name.empty()) name += '_' + run.aggregate_name;
    name += cautions({run.counters.begin(), run.counters.end()});
    if (const auto failure = failure_of(run)) {
      const char* failed = colour_ ? "\033[31mFAILED\033[0m" : "FAILED";
      body += fmt::format("{:<{}}  {}\n    {}\n", name, name_width_,
                          failure->starts_with(left_out_mark) ? "" : failed, *failure);
      continue;
    }
    if (name.size() > name_width_) body += std::exchange(name, "") + '\n';
    body += fmt::format("{:<{}}{:<62}{:>5}%\n", name, name_width_, figures(run, one_time_unit_),
                        100 * reported_.size() / row_count_);
  }
}

}  // namespace ladder
