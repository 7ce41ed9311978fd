#include "bench/measure/sampler.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "bench/measure/deadline.hpp"
#include "bench/measure/signals.hpp"
#include "common/statistics.hpp"
#include "common/stopwatch.hpp"
#include "common/thread_placement.hpp"

namespace ladder {
namespace {

constexpr std::size_t fewest_rounds = 3;  // so that one disturbed turn does not decide a median
constexpr std::size_t fewest_steady_rounds = 4;
constexpr double steady_error = 0.0025;  // of the median
constexpr double turn_seconds = 1e-3;
constexpr std::size_t most_samples_in_a_turn = 32;
constexpr std::size_t rounds_between_fresh_starts = 4;  // too seldom to move a median
constexpr double long_launch_seconds = 0.02;

bool is_steady(const std::vector<double>& samples) {
  if (samples.size() < Budget().fewest_steady_samples) return false;
  // The standard error of a median is close to the interquartile range over the root of the count.
  return summarize(samples).noise / std::sqrt(static_cast<double>(samples.size())) < steady_error;
}

// Times one contender's launches.
class Timer {
 public:
  Timer(Device& device, Cache cache, const Prepared& contender, Stage* stage)
      : device_(device), cache_(cache), contender_(contender), stage_(stage) {}

  // From the stage's initial output, and perhaps checked.
  double time_afresh() {
    if (stage_ == nullptr || contender_.round_trip) return time({});
    const Stopwatch stopwatch;
    const double seconds = time(
        [this] { beside_pool([this] { stage_->restore_output(contender_.stores_past_cache); }); });
    if (drand48() * check_seconds_ <= checking_share * stopwatch.seconds()) check();
    return seconds;
  }

  // With a hot cache on the host, restoring the output would move it between the cores' caches, and
  // could double a kernel's time. There only some turns start afresh, before they settle.
  double time_in_turn() {
    const bool is_in_cores = device_.info().backend == Backend::cpu && cache_ == Cache::hot;
    return is_in_cores ? time({}) : time_afresh();
  }

 private:
  static constexpr double checking_share = 0.25;  // of the time that sampling takes, at most

  double time(const Launch& reset) {
    throw_if_interrupted();
    if (contender_.round_trip) {
      const Stopwatch stopwatch;
      contender_.launch();
      return stopwatch.seconds();
    }
    const Deadline deadline(contender_.timeout_seconds);
    return device_.time(contender_.launch, cache_, reset);
  }

  // OpenMP's threads must stay asleep while another pool has the CPUs.
  void beside_pool(const std::function<void()>& work) const {
    const int threads = omp_get_max_threads();
    const std::shared_ptr<void> at_any_end(nullptr, [=](void*) { omp_set_num_threads(threads); });
    if (contender_.own_pool) omp_set_num_threads(1);
    work();
  }

  void check() {
    const Stopwatch stopwatch;
    try {
      beside_pool([this] { stage_->check_output(contender_, ", in a timed launch"); });
    } catch (const WrongResult& wrong) {
      throw WrongSample(wrong, contender_);
    }
    // It grows by steps, so that one check that was held up does not put off all those to come.
    check_seconds_ = std::min(stopwatch.seconds(), std::max(4 * check_seconds_, 10e-6));
  }

  Device& device_;
  Cache cache_;
  const Prepared& contender_;
  Stage* stage_;
  double check_seconds_ = 0;
};

std::vector<double> take_turn(Timer& timer) {
  const Stopwatch turn;
  std::vector<double> samples;
  do {
    samples.push_back(timer.time_in_turn());
  } while (turn.seconds() < turn_seconds && samples.size() < most_samples_in_a_turn);
  // The first found the caches as the other contender left them.
  if (samples.size() > 1) samples.erase(samples.begin());
  return samples;
}

void stop_own_pools(const std::vector<const Prepared*>& contenders) {
  for (const Prepared* contender : contenders) {
    if (contender->own_pool) contender->own_pool->stop();
  }
}

// Leaves only this contender's threads running, each on its own CPUs. OpenMP's are bound again
// each time, because it replaces those that a smaller team has left out.
void give_cpus_to(const Prepared& contender, const std::vector<const Prepared*>& contenders,
                  std::size_t threads) {
  stop_own_pools(contenders);
  if (!contender.own_pool) return spread_openmp_threads(threads);
  stop_openmp_threads();
  contender.own_pool->start();
}

// On the host, the first launches after another contender's wake threads and fetch their data from
// other cores' caches. They count only if they are so long that this is lost in them.
std::vector<double> settle_and_take_turn(Timer& timer, bool afresh) {
  const Stopwatch settling;
  do {
    const double seconds =
        std::exchange(afresh, false) ? timer.time_afresh() : timer.time_in_turn();
    if (seconds > long_launch_seconds) return {seconds};
  } while (settling.seconds() < turn_seconds);
  return take_turn(timer);
}

}  // namespace

Samples sample_in_turn(Device& device, Cache cache, const std::vector<const Prepared*>& contenders,
                       const Budget& budget, Stage* stage) {
  std::vector<Timer> timers;
  timers.reserve(contenders.size());
  for (const Prepared* contender : contenders)
    timers.emplace_back(device, cache, *contender, stage);
  const std::shared_ptr<void> at_any_end(nullptr, [&](void*) { stop_own_pools(contenders); });
  Samples samples(contenders.size());
  const Stopwatch elapsed;
  const auto done = [&](std::size_t rounds) {
    if (budget.samples > 0) {
      return samples[0].size() >= budget.samples &&
             rounds >= std::min(fewest_rounds, budget.samples);
    }
    if (rounds < fewest_rounds) return false;
    if (elapsed.seconds() >= budget.warm_up_seconds + budget.seconds) return true;
    return budget.stop_when_steady && rounds >= fewest_steady_rounds &&
           samples[0].size() >= budget.fewest_steady_samples &&
           std::ranges::all_of(samples, is_steady);
  };
  const bool on_host = device.info().backend == Backend::cpu;
  const Prepared* last = nullptr;
  for (std::size_t rounds = 0; !done(rounds);) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const bool takes_over = on_host && std::exchange(last, contenders[i]) != contenders[i];
      if (takes_over) give_cpus_to(*contenders[i], contenders, device.info().compute_units);
      const bool afresh = on_host && rounds % rounds_between_fresh_starts == 0;
      const std::vector<double> turn =
          takes_over || afresh ? settle_and_take_turn(timers[i], afresh) : take_turn(timers[i]);
      samples[i].insert(samples[i].end(), turn.begin(), turn.end());
    }
    ++rounds;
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
