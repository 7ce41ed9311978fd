#include "bench/measure/driver.hpp"

#include <omp.h>

#include <algorithm>

#include "bench/measure/deadline.hpp"
#include "bench/measure/tuner.hpp"
#include "common/backends.hpp"
#include "common/statistics.hpp"
#include "common/thread_placement.hpp"

namespace ladder {
namespace {

// A counter that does not apply is absent, never zero.
void set_if_positive(Counters& counters, const std::string& name, double value) {
  if (value > 0) counters[name] = value;
}

// For what is measured beside a row, and so should not outlast it.
Budget side_budget(const Budget& row) {
  return {.seconds = std::min(0.05, row.seconds),
          .warm_up_seconds = std::min(Budget().warm_up_seconds, row.warm_up_seconds)};
}

// Its launch is waited for, under its deadline.
Prepared to_check(const Prepared& prepared, Device& device) {
  const auto launch = [&] {
    const Deadline deadline(prepared.timeout_seconds);
    prepared.launch_to_check()();
    device.finish();
  };
  return {.launch = launch, .may_round_twice = prepared.may_round_twice};
}

Counters rates(const Problem& problem, const Samples& samples) {
  const Summary time = summarize(samples[0]);
  Counters counters{{"median_s", time.median}, {"min_s", time.least}};
  if (samples[0].size() > 1) counters["noise"] = time.noise;
  if (samples.size() > 1) {
    counters["baseline_s"] = summarize(samples[1]).median;
    counters["speedup"] = counters["baseline_s"] / time.median;
  }
  set_if_positive(counters, "flops", problem.flops() / time.median);
  set_if_positive(counters, "bytes_per_second",
                  static_cast<double>(problem.bytes_moved()) / time.median);
  set_if_positive(counters, "count", static_cast<double>(problem.calls));
  const std::size_t rank = problem.shape.size();
  std::vector<const char*> sides{"m", "n", "k"};
  if (rank == 1) sides = {"n"};
  if (rank == 4) sides = {"batch", "m", "n", "k"};
  for (std::size_t i = 0; i < rank; ++i)
    counters[sides.at(i)] = static_cast<double>(problem.shape[i]);
  return counters;
}

}  // namespace

Measurement Driver::run(Task task, const Row& row, const Budget& budget) {
  if (task == Task::measure) return measure(row, budget);
  if (task == Task::verify) {
    Scene& scene = enter(row);
    const Prepared prepared =
        prepare(*row.variant, *problem_, scene.device, scene.stage.operands(), row.plan);
    return {.counters = check(*row.variant, prepared, scene, row.plan)};
  }
  if (task == Task::tune) {
    Scene& scene = enter(row);
    return quickest_plan(row.variant->candidates(*problem_, *row.device), scene.device,
                         settings_.cache_on(*row.device), scene.stage, trials_.back());
  }
  if (task == Task::compile) {
    compile(row);
  } else {
    const Operands none{std::vector<Buffer>(row.problem->footprint().input_bytes.size())};
    prepare(*row.variant, *row.problem, open(*row.device), none);
  }
  return {};
}

Device& Driver::open(const DeviceInfo& info) {
  auto& device = devices_[info.backend];
  if (!device) device = open_device(info);
  return *device;
}

Link Driver::link_to(Device& device, const Footprint& footprint) {
  const Backend backend = device.info().backend;
  if (staged_links_.contains(backend)) return staged_links_.at(backend);
  Link link = quickest_link(device, footprint);
  if (link.mode() == TransferMode::staged) staged_links_.emplace(backend, link);
  return link;
}

Driver::Scene& Driver::enter(const Row& row) {
  Device& device = open(*row.device);
  if (scene_ && problem_ == row.problem && &scene_->device == &device) return *scene_;

  scene_.reset();
  if (problem_ != row.problem) {
    problem_ = twin_ = nullptr;
    trials_.clear();
    twin_trials_.clear();
    trials_ = row.problem->trials();
    if (const auto twin = row.problem->twin()) {
      twin_ = twin->problem;
      twin_trials_ = twin_->trials();
      for (Trial& trial : twin_trials_) trial.name += ' ' + twin->difference;
    }
    problem_ = row.problem;
  }
  spread_openmp_threads(omp_get_max_threads());  // staged transfers run on them
  const Footprint footprint = problem_->footprint();
  scene_ = std::make_unique<Scene>(
      device, Stage(device, guarded_sizes(footprint), link_to(device, footprint)));
  return *scene_;
}

Prepared Driver::prepare(const Variant& variant, const Problem& problem, Device& device,
                         const Operands& operands, const std::string& plan) const {
  if (!plan.empty()) {
    for (const Candidate& candidate : variant.candidates(problem, device.info())) {
      if (candidate.label == plan) return candidate.prepare(device, operands);
    }
  }
  const unsigned timeout_seconds = variant.is_users ? settings_.timeout_seconds : 0;
  const Deadline deadline(timeout_seconds);
  Prepared prepared = prepare_within_limits(variant, problem, device, operands);
  prepared.timeout_seconds = timeout_seconds;
  return prepared;
}

Counters Driver::check(const Variant& variant, const Prepared& prepared, Scene& scene,
                       const std::string& plan) {
  if (twin_) {
    const Prepared other = prepare(variant, *twin_, scene.device, scene.stage.operands(), plan);
    scene.stage.check(to_check(other, scene.device), twin_trials_);
  }
  return scene.stage.check(to_check(prepared, scene.device), trials_);
}

void Driver::compile(const Row& row) {
  Device& device = open(*row.device);
  const Footprint footprint = row.problem->footprint();
  Operands operands{.output = device.allocate(footprint.output_bytes)};
  for (const std::size_t bytes : footprint.input_bytes) {
    operands.inputs.push_back(device.allocate(bytes));
  }
  const Prepared prepared = prepare(*row.variant, *row.problem, device, operands, row.plan);
  // CLBlast and PoCL compile at the first launch. The small shapes will do for that.
  const bool is_small =
      footprint.device_bytes() < 64U << 20 && row.variant->pace(*row.problem, *row.device) < 1e-3;
  if (!is_small) return;
  for (const Buffer& input : operands.inputs) device.fill(input, std::byte{0});
  to_check(prepared, device).launch();
}

Measurement Driver::measure(const Row& row, const Budget& budget) {
  Scene& scene = enter(row);
  Device& device = scene.device;
  check_baseline(row, scene);

  const std::size_t bytes_before = device.allocated_bytes();
  const double compiling_before = device.compile_seconds();
  const Prepared prepared =
      prepare(*row.variant, *problem_, device, scene.stage.operands(), row.plan);
  Counters counters;
  set_if_positive(counters, "workspace_bytes",
                  static_cast<double>(device.allocated_bytes() - bytes_before));
  set_if_positive(counters, "compile_s", device.compile_seconds() - compiling_before);
  counters.merge(check(*row.variant, prepared, scene, row.plan));
  if (prepared.counters) counters.merge(prepared.counters());
  if (counters.contains("fallback") && counters["fallback"] < 1) counters["emulated"] = 1;

  const std::size_t ungated_before = device.ungated_samples();
  const Samples samples = sample(row, prepared, scene, budget);
  if (device.ungated_samples() > ungated_before) counters["ungated"] = 1;
  if (const auto clock = device.clock_state()) {
    counters["clock_hz"] = clock->hertz;
    if (clock->throttled) counters["throttled"] = 1;
  }
  counters.merge(rates(*problem_, samples));
  if (!problem_->is_yardstick()) counters.merge(measure_transfers(prepared, scene, budget));
  scene.stage.check_inputs(", in a timed launch");
  if (row.variant->step == baseline_step) scene.baseline = prepared;  // checked once for all rows

  const double median = counters["median_s"];
  if (const auto ceiling = ceiling_seconds(row, scene, median)) {
    counters["peak_fraction"] = *ceiling / median;
  }
  return {samples[0].size(), summarize(samples[0]).mean, counters, prepared.configuration,
          row.baseline != nullptr ? scene.baseline_failure : ""};
}

// A baseline that fails costs the other rows their speedups, but not their times.
void Driver::check_baseline(const Row& row, Scene& scene) {
  if (row.baseline == nullptr || scene.baseline || !scene.baseline_failure.empty()) return;
  try {
    Prepared prepared = prepare(*row.baseline, *problem_, scene.device, scene.stage.operands());
    check(*row.baseline, prepared, scene);
    scene.baseline = std::move(prepared);
  } catch (const std::runtime_error& failure) {
    scene.baseline_failure = row.baseline->name + ": " + failure.what();
  }
}

Samples Driver::sample(const Row& row, const Prepared& prepared, Scene& scene, Budget budget) {
  if (row.variant->is_users) budget.fewest_steady_samples = 200;  // a race may seldom show
  const Cache cache = settings_.cache_on(scene.device.info());
  if (row.baseline != nullptr && scene.baseline) {
    try {
      return sample_in_turn(scene.device, cache, {&prepared, &*scene.baseline}, budget,
                            &scene.stage);
    } catch (const WrongSample& wrong) {
      if (wrong.contender == &prepared) throw;
      // They share their buffers. If the baseline is right alone, the row did the damage.
      try {
        check(*row.baseline, *scene.baseline, scene);
        sample_in_turn(scene.device, cache, {&*scene.baseline}, budget, &scene.stage);
      } catch (const WrongResult& alone) {
        scene.baseline_failure = row.baseline->name + ": " + alone.what();
        scene.baseline.reset();
      }
      if (scene.baseline) throw;
      check(*row.variant, prepared, scene, row.plan);  // loads the inputs again
    }
  }
  return sample_in_turn(scene.device, cache, {&prepared}, budget, &scene.stage);
}

Counters Driver::measure_transfers(const Prepared& prepared, Scene& scene, const Budget& budget) {
  if (scene.device.info().backend == Backend::cpu || settings_.request.suite == Suite::sweep)
    return {};
  scene.stage.check_inputs(", in a timed launch");  // before they are uploaded again
  if (!scene.transfers) {
    scene.transfers.emplace(scene.device, settings_.transfer, scene.stage.operands(),
                            trials_.back(), side_budget(budget).seconds);
  }
  const Deadline deadline(prepared.timeout_seconds);
  const Counters counters = scene.transfers->measure(prepared.launch, [&] {
    scene.stage.restore_output();
    scene.device.finish();
  });
  scene.stage.check_output(prepared, ", end to end");
  return counters;
}

// The longer of the problem's arithmetic at the peak, and of moving its bytes.
std::optional<double> Driver::ceiling_seconds(const Row& row, Scene& scene, double own_seconds) {
  if (problem_->is_yardstick()) return std::nullopt;
  if (!scene.move_seconds) {
    scene.move_seconds =
        least_seconds_to_move(*problem_, scene.device, scene.stage.operands(),
                              settings_.cache_on(*row.device), side_budget(settings_.budget));
    scene.arithmetic_seconds = problem_->arithmetic_seconds(scene.device);
  }
  // A checked row that is quicker than a probe has found a better way, and is the measure now.
  scene.move_seconds = std::min(*scene.move_seconds, own_seconds);
  const std::optional<double> arithmetic = scene.arithmetic_seconds.or_else([&] {
    return peaks_.least_seconds(*problem_, row.variant->arithmetic, scene.device, own_seconds);
  });
  return arithmetic.transform([&](double seconds) {
    return std::max(*scene.move_seconds, std::min(seconds, own_seconds));
  });
}

}  // namespace ladder
