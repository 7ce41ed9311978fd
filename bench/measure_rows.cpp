#include "bench/measure_rows.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>

#include "bench/best_tunings.hpp"
#include "bench/console_reporter.hpp"
#include "bench/context.hpp"
#include "bench/crash_notice.hpp"
#include "bench/data_reporters.hpp"
#include "bench/driver.hpp"

namespace ladder {
namespace {

// A row across its repetitions. The library aborts if they differ in their count of iterations, so
// the first one's count and the first failure both hold for the rest.
class RowBenchmark {
 public:
  RowBenchmark(const Row& row, Driver& driver, Budget budget)
      : row_(row), driver_(driver), budget_(budget) {}

  bool failed() const { return !failure_.empty() || baseline_failed_; }
  const std::vector<double>& medians() const { return medians_; }

  void run(benchmark::State& state) {
    const Measurement measurement = failure_.empty() ? measure() : Measurement{};
    const auto samples = static_cast<benchmark::IterationCount>(samples_);
    while (samples > 0 && state.KeepRunningBatch(samples)) {
      state.SetIterationTime(measurement.mean_seconds * static_cast<double>(samples));
    }
    if (!failure_.empty()) return state.SkipWithError(failure_.c_str());
    medians_.push_back(measurement.counters.at("median_s"));
    state.counters.insert(measurement.counters.begin(), measurement.counters.end());
    state.SetLabel(measurement.label);
  }

 private:
  Measurement measure() {
    name_on_crash(row_.name);
    try {
      Measurement measurement = driver_.measure(row_, budget_);
      samples_ = budget_.samples = measurement.samples;
      if (!measurement.baseline_failure.empty()) {
        baseline_failed_ = true;
        fmt::print(stderr, "{} has no speedup. {}\n", row_.name, measurement.baseline_failure);
      }
      return measurement;
    } catch (const std::exception& error) {
      failure_ = error.what();
      medians_.clear();
      return {};
    }
  }

  const Row& row_;
  Driver& driver_;
  Budget budget_;
  std::size_t samples_ = 0;
  std::vector<double> medians_;  // of the repetitions; none if one went wrong
  std::string failure_;
  bool baseline_failed_ = false;
};

std::unique_ptr<benchmark::BenchmarkReporter> make_reporter(const Settings& settings, bool to_file,
                                                            const std::vector<Row>& rows,
                                                            const Context& context) {
  const Format format = to_file ? settings.out_format : settings.format;
  if (format == Format::json) return std::make_unique<JsonReporter>(to_file);
  if (format == Format::csv) return std::make_unique<CsvReporter>();
  const bool colour = !to_file && settings.colour.value_or(isatty(STDOUT_FILENO) != 0);
  return std::make_unique<ConsoleReporter>(rows, context, settings.one_time_unit, colour);
}

}  // namespace

bool measure_rows(const Settings& settings, const std::vector<Row>& rows) {
  const std::string& path = settings.out_path;
  if (!path.empty() && !std::ofstream(path, std::ios::app)) {
    throw BadRequest(fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
  }
  const Context context = describe_run(settings, rows);
  for (const auto& [key, value] : context) {
    benchmark::AddCustomContext(key, value);
    if (key.starts_with("warning_")) fmt::print(stderr, "{}\n", value);
  }

  Driver driver(settings);
  std::deque<RowBenchmark> benchmarks;
  for (const Row& row : rows) {
    RowBenchmark& added = benchmarks.emplace_back(row, driver, settings.budget);
    benchmark::RegisterBenchmark(row.name.c_str(), [&added](benchmark::State& state) {
      added.run(state);
    })->UseManualTime();
  }
  const auto display = make_reporter(settings, false, rows, context);
  const auto file = path.empty() ? nullptr : make_reporter(settings, true, rows, context);
  benchmark::RunSpecifiedBenchmarks(display.get(), file.get(), "all");
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();

  std::map<const Row*, std::vector<double>> medians;
  for (std::size_t i = 0; i < rows.size(); ++i) medians[&rows[i]] = benchmarks[i].medians();
  fmt::print(settings.format == Format::console ? stdout : stderr, "{}", best_tunings(medians));

  const auto failed = std::ranges::count_if(benchmarks, &RowBenchmark::failed);
  if (failed > 0) fmt::print(stderr, "{} of {} rows failed.\n", failed, rows.size());
  return failed == 0;
}

}  // namespace ladder
