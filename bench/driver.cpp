#include "bench/driver.hpp"

#include <omp.h>

#include <algorithm>

#include "bench/sampler.hpp"
#include "common/statistics.hpp"
#include "common/thread_placement.hpp"
#include "kernels/peak/move_bytes.hpp"
#include "kernels/peak/problem.hpp"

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

Summary time_alone(Device& device, Cache cache, const Prepared& prepared, const Budget& budget) {
  return summarize(sample_in_turn(device, cache, {&prepared}, budget)[0]);
}

}  // namespace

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
    problem_.reset();
    trials_.clear();
    trials_ = row.problem->trials();
    problem_ = row.problem;
  }
  spread_openmp_threads(omp_get_max_threads());  // staged transfers run on them
  const Footprint footprint = problem_->footprint();
  scene_ =
      std::make_unique<Scene>(Scene{device, Stage(device, footprint, link_to(device, footprint))});
  return *scene_;
}

void Driver::compile(const Row& row) {
  Device& device = open(*row.device);
  const Footprint footprint = row.problem->footprint();
  Operands operands{.output = device.allocate(footprint.output_bytes)};
  for (const std::size_t bytes : footprint.input_bytes) {
    operands.inputs.push_back(device.allocate(bytes));
  }
  const Prepared prepared = row.variant->prepare(*row.problem, device, operands);
  // CLBlast and PoCL compile at the first launch. The small shapes will do for that.
  const bool is_small =
      footprint.device_bytes() < 64U << 20 && row.variant->pace(*row.problem, *row.device) < 1e-3;
  if (!is_small) return;
  for (const Buffer& input : operands.inputs) device.fill(input, std::byte{0});
  prepared.launch();
  device.finish();
}

Counters Driver::verify(const Row& row) {
  Scene& scene = enter(row);
  const Prepared prepared = row.variant->prepare(*problem_, scene.device, scene.stage.operands());
  return scene.stage.check(prepared.launch_to_check(), trials_);
}

Measurement Driver::measure(const Row& row, const Budget& budget) {
  Scene& scene = enter(row);
  Device& device = scene.device;
  const Prepared* baseline = checked_baseline(row, scene);

  const std::size_t bytes_before = device.allocated_bytes();
  const double compiling_before = device.compile_seconds();
  const Prepared prepared = row.variant->prepare(*problem_, device, scene.stage.operands());
  Counters counters;
  set_if_positive(counters, "workspace_bytes",
                  static_cast<double>(device.allocated_bytes() - bytes_before));
  set_if_positive(counters, "compile_s", device.compile_seconds() - compiling_before);
  counters.merge(scene.stage.check(prepared.launch_to_check(), trials_));
  if (row.variant->step == baseline_step) scene.baseline = prepared;  // checked once for all rows
  if (prepared.counters) counters.merge(prepared.counters());
  if (row.variant->arithmetic == Arithmetic::emulated) counters["emulated"] = 1;

  std::vector contenders{&prepared};
  if (baseline != nullptr) contenders.push_back(baseline);
  const auto samples =
      sample_in_turn(device, settings_.cache_on(device.info()), contenders, budget);
  if (const auto clock = device.clock_state()) {
    counters["clock_hz"] = clock->hertz;
    if (clock->throttled) counters["throttled"] = 1;
  }
  const Summary time = summarize(samples[0]);
  counters.insert({{"median_s", time.median}, {"min_s", time.least}});
  if (samples[0].size() > 1) counters["noise"] = time.noise;
  if (baseline != nullptr) {
    counters["baseline_s"] = summarize(samples[1]).median;
    counters["speedup"] = counters["baseline_s"] / time.median;
  }
  set_if_positive(counters, "flops", problem_->flops() / time.median);
  set_if_positive(counters, "bytes_per_second",
                  static_cast<double>(problem_->bytes_moved()) / time.median);
  for (std::size_t i = 0; i < problem_->shape.size(); ++i) {
    counters[std::string(problem_->shape.size() == 1 ? "n" : "mnk").substr(i, 1)] =
        static_cast<double>(problem_->shape[i]);
  }

  if (!problem_->is_yardstick()) {
    if (device.info().backend != Backend::cpu && settings_.request.suite != Suite::sweep) {
      if (!scene.travel) {
        scene.travel.emplace(device, settings_.transfer, scene.stage.operands(), trials_.back(),
                             side_budget(budget).seconds);
      }
      counters.merge(scene.travel->measure(prepared.launch));
    }
    counters["peak_fraction"] = ceiling_seconds(row, scene) / time.median;
  }
  return {samples[0].size(), time.mean, counters, prepared.configuration,
          row.baseline != nullptr ? scene.baseline_failure : ""};
}

// A baseline that fails costs the other rows their speedups, but not their times.
const Prepared* Driver::checked_baseline(const Row& row, Scene& scene) {
  if (row.baseline == nullptr || !scene.baseline_failure.empty()) return nullptr;
  try {
    if (!scene.baseline) {
      Prepared prepared = row.baseline->prepare(*problem_, scene.device, scene.stage.operands());
      scene.stage.check(prepared.launch_to_check(), trials_);
      scene.baseline = std::move(prepared);
    }
    return &*scene.baseline;
  } catch (const std::runtime_error& failure) {
    scene.baseline_failure = row.baseline->name + ": " + failure.what();
    return nullptr;
  }
}

// The least time that the problem could take: its arithmetic at the peak, or moving its bytes.
double Driver::ceiling_seconds(const Row& row, Scene& scene) {
  if (!scene.move_seconds) {
    Operands operands = scene.stage.operands();
    if (problem_->footprint().reads_output) operands.inputs.push_back(operands.output);
    const Prepared move{peak::move_bytes(scene.device, operands)};
    move.launch();
    scene.move_seconds = time_alone(scene.device, settings_.cache_on(*row.device), move,
                                    side_budget(settings_.budget))
                             .median;
    scene.arithmetic_seconds = problem_->arithmetic_seconds(scene.device);
  }
  if (scene.arithmetic_seconds) return std::max(*scene.move_seconds, *scene.arithmetic_seconds);
  const double peak = problem_->flops() > 0 ? peak_flops(row, scene.device) : 0;
  return std::max(*scene.move_seconds, peak > 0 ? problem_->flops() / peak : 0);
}

double Driver::peak_flops(const Row& row, Device& device) {
  const auto [problem, share] =
      peak::arithmetic_ceiling(row.variant->arithmetic, problem_->precision, *row.device);
  const Variant& variant = *ladder_of(*problem, row.device->backend).at(0);
  if (find_obstacle(variant, *problem, *row.device)) return 0;
  double& flops = peak_flops_[{row.device->backend, problem->title, problem->precision}];
  if (flops == 0) {
    Stage stage(device, problem->footprint());
    const Prepared prepared = variant.prepare(*problem, device, stage.operands());
    stage.check(prepared.launch, problem->trials());
    // The best sample: a busy moment must not lower the ceiling for the whole run.
    flops = problem->flops() / time_alone(device, Cache::hot, prepared, {.seconds = 0.2}).least;
  }
  return share * flops;
}

}  // namespace ladder
