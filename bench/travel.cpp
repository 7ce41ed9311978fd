#include "bench/travel.hpp"

#include <algorithm>

#include "common/statistics.hpp"
#include "common/stopwatch.hpp"

namespace ladder {
namespace {

double median_seconds(const std::function<void()>& action) {
  constexpr double budget_seconds = 0.05;
  constexpr std::size_t most_samples = 15;
  std::vector<double> samples;
  const Stopwatch elapsed;
  do {
    const Stopwatch stopwatch;
    action();
    samples.push_back(stopwatch.seconds());
  } while (elapsed.seconds() < budget_seconds && samples.size() < most_samples);
  return summarize(samples).median;
}

}  // namespace

Travel::Travel(Device& device, Operands operands, Trial trial)
    : device_(device),
      operands_(std::move(operands)),
      trial_(std::move(trial)),
      output_(operands_.output.bytes) {
  std::ranges::fill(output_.as(), std::byte{0});  // so that no download pays for page faults
  device_.finish();
  transfers_["upload_s"] = median_seconds([this] { upload(); });
  transfers_["download_s"] = median_seconds([this] { download(); });
}

Counters Travel::measure(const Launch& launch) {
  Counters counters = transfers_;
  counters["end_to_end_s"] = median_seconds([&] {
    upload();
    launch();
    download();
  });
  return counters;
}

void Travel::upload() {
  for (std::size_t i = 0; i < trial_.inputs.size(); ++i) {
    device_.upload(operands_.inputs[i], trial_.inputs[i].as());
  }
  device_.upload(operands_.output, trial_.initial_output.as());
}

void Travel::download() { device_.download(output_.as(), operands_.output); }

}  // namespace ladder
