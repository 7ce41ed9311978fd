#include "bench/sampler.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "common/statistics.hpp"
#include "common/stopwatch.hpp"
#include "common/thread_placement.hpp"

namespace ladder {
namespace {

constexpr std::size_t fewest_samples = 3;
constexpr std::size_t fewest_steady_samples = 12;
constexpr std::size_t fewest_steady_rounds = 4;
constexpr double steady_error = 0.0025;  // of the median
constexpr double turn_seconds = 1e-3;
constexpr std::size_t most_samples_in_a_turn = 32;

bool is_steady(const std::vector<double>& samples) {
  if (samples.size() < fewest_steady_samples) return false;
  // The standard error of a median is close to the interquartile range over the root of the count.
  return summarize(samples).noise / std::sqrt(static_cast<double>(samples.size())) < steady_error;
}

double time_once(Device& device, Cache cache, const Prepared& prepared) {
  if (!prepared.round_trip) return device.time(prepared.launch, cache);
  const Stopwatch stopwatch;
  prepared.launch();
  return stopwatch.seconds();
}

// `pause` lets the other contender's threads fall asleep. After it the turn is as long again, and
// most of it goes to waking up.
std::vector<double> take_turn(Device& device, Cache cache, const Prepared& contender,
                              double pause) {
  std::this_thread::sleep_for(std::chrono::duration<double>(pause));
  const Stopwatch turn;
  while (turn.seconds() < pause / 8) time_once(device, cache, contender);
  std::vector<double> samples;
  do {
    samples.push_back(time_once(device, cache, contender));
  } while (turn.seconds() < std::max(turn_seconds, pause) &&
           samples.size() < most_samples_in_a_turn);
  // The first found the caches as the other contender left them.
  if (samples.size() > 1) samples.erase(samples.begin());
  return samples;
}

}  // namespace

std::vector<std::vector<double>> sample_in_turn(Device& device, Cache cache,
                                                const std::vector<const Prepared*>& contenders,
                                                const Budget& budget) {
  double pause = 0;
  for (const Prepared* contender : contenders) pause = std::max(pause, contender->idle_seconds);
  if (contenders.size() == 1) pause = 0;
  if (device.info().backend == Backend::cpu) spread_openmp_threads(device.info().compute_units);

  std::vector<std::vector<double>> samples(contenders.size());
  const Stopwatch elapsed;
  const auto done = [&](std::size_t rounds) {
    if (budget.samples > 0) return samples[0].size() >= budget.samples;
    if (samples[0].size() < fewest_samples) return false;
    if (elapsed.seconds() >= budget.warm_up_seconds + budget.seconds) return true;
    return budget.stop_when_steady && rounds >= fewest_steady_rounds &&
           std::ranges::all_of(samples, is_steady);
  };
  for (std::size_t rounds = 0; !done(rounds); ++rounds) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const std::vector<double> turn = take_turn(device, cache, *contenders[i], pause);
      samples[i].insert(samples[i].end(), turn.begin(), turn.end());
    }
    // A round that outlasts the warm-up is kept: the check has already run the launch.
    if (elapsed.seconds() < budget.warm_up_seconds) {
      samples.assign(contenders.size(), {});
      rounds = 0;
    }
  }
  if (budget.samples > 0) samples[0].resize(budget.samples);
  return samples;
}

}  // namespace ladder
