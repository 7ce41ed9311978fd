#include "bench/travel.hpp"

#include "common/statistics.hpp"
#include "common/stopwatch.hpp"

namespace ladder {

Travel::Travel(Device& device, TransferMode mode, const Operands& operands, const Trial& trial,
               double budget_seconds)
    : budget_seconds_(budget_seconds),
      link_(device, mode, operands.longest_bytes()),
      output_{operands.output, link_.allocate(operands.output.bytes)} {
  for (std::size_t i = 0; i < trial.inputs.size(); ++i) {
    inputs_.push_back({operands.inputs[i], link_.adopt(trial.inputs[i])});
  }
  if (trial.initial_output.bytes() > 0) {
    inputs_.push_back({operands.output, link_.adopt(trial.initial_output)});
  }
  device.finish();
  if (!inputs_.empty()) transfers_["upload_s"] = median_seconds([this] { upload(); });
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

double Travel::median_seconds(const std::function<void()>& action) const {
  constexpr std::size_t most_samples = 15;
  std::vector<double> samples;
  const Stopwatch elapsed;
  do {
    const Stopwatch stopwatch;
    action();
    samples.push_back(stopwatch.seconds());
  } while (elapsed.seconds() < budget_seconds_ && samples.size() < most_samples);
  return summarize(samples).median;
}

void Travel::upload() {
  for (const Cargo& input : inputs_) link_.upload(input.buffer, input.array.as());
}

void Travel::download() { link_.download(output_.array.as(), output_.buffer); }

}  // namespace ladder
