#include <omp.h>

#include <algorithm>
#include <ranges>

#include "common/backends.hpp"
#include "common/statistics.hpp"
#include "common/thread_placement.hpp"
#include "kernels/gemm/sweep.hpp"
#include "kernels/inputs.hpp"
#include "tools/fit-selector/timings.hpp"

namespace ladder::gemm {
namespace {

// The sweep has few long batches, few of tiny matrices, and few thin products that are far larger
// than a cache. So its own give some more.
std::vector<Descriptor> problems_of(std::uint32_t seed) {
  std::vector<Descriptor> all = random_descriptors(seed);
  for (Descriptor gemm : std::vector(all)) {
    if (gemm.batch > 1) {
      gemm.batch *= 8;
      all.push_back(gemm);
      for (std::size_t* size : {&gemm.m, &gemm.n, &gemm.k}) *size = 2 + *size % 30;
      gemm.batch *= 2;
      all.push_back(gemm);
    } else if (std::min(gemm.m, gemm.n) <= 16) {
      gemm.k *= (1U << 25) / std::max(gemm.m, gemm.n) / gemm.k | 1;  // odd, to keep the alignment
      all.push_back(gemm);
    }
  }
  return all;
}

// Plans whose times follow the same constants. One family's many tiles must not crowd out another.
std::string family_of(const Plan& plan) {
  const std::string label = label_of(plan);
  return kernel_of(label) + (label.contains("swapped") ? " swapped" : "") +
         (label.contains("resident") ? " resident" : "");
}

Contest likeliest(const Descriptor& gemm, const DeviceInfo& device, Math math) {
  constexpr double longest_us = 5000;
  const std::size_t most_of_a_family = math == Math::tensor ? 3 : 6;
  const Plans plans = candidates(gemm, device, math);
  const double limit = std::min(longest_us, 1.6 * expected_us(plans.at(0), gemm, device));
  Contest contest{gemm};
  std::map<std::string, std::size_t> taken;
  for (const Plan& plan : plans) {
    if (expected_us(plan, gemm, device) > limit) break;
    if (++taken[family_of(plan)] <= most_of_a_family) contest.timings.push_back({plan});
  }
  return contest;
}

// Random, and long enough for every problem.
Operands shared_operands(Device& device, Precision precision,
                         const std::vector<Contest>& contests) {
  std::size_t longest = 0;
  for (const auto& [gemm, timings] : contests)
    longest = std::max({longest, gemm.a().extent(), gemm.b().extent(), gemm.c().extent()});
  const HostArray values = random_array(precision, longest, Distribution::uniform, 1);
  const auto buffer = [&] {
    Buffer filled = device.allocate(values.bytes());
    device.upload(filled, values.as());
    return filled;
  };
  return {{buffer(), buffer(), buffer()}, buffer()};
}

double median_us(Device& device, const Launch& launch) {
  const Cache cache = device.info().is_gpu ? Cache::cold : Cache::hot;
  launch();
  std::vector<double> samples;
  for (double spent = 0; samples.size() < 8 || (cache == Cache::hot && spent < 5e-3);)
    spent += samples.emplace_back(device.time(launch, cache));
  return 1e6 * summarize(samples).median;
}

}  // namespace

Timings time_plans(const DeviceInfo& info, const std::vector<Precision>& precisions,
                   const std::vector<std::uint32_t>& seeds) {
  std::vector<Contest> contests;
  for (const std::uint32_t seed : seeds) {
    for (auto [index, gemm] : std::views::enumerate(problems_of(seed))) {
      gemm.precision = precisions[index % precisions.size()];
      for (const Math math : maths_of(gemm.precision, info))
        contests.push_back(likeliest(gemm, info, math));
    }
  }
  std::erase_if(contests, [](const Contest& contest) { return contest.timings.empty(); });

  // Compiling is most of the wait. Each thread opens the device, which then keeps its kernels.
  std::vector<std::unique_ptr<Device>> devices(omp_get_max_threads());
#pragma omp parallel
#pragma omp critical
  devices[omp_get_thread_num()] = open_device(info);
  std::map<Precision, Operands> all;
  for (const Precision precision : precisions)
    all[precision] = shared_operands(*devices[0], precision, contests);
  std::vector<Device*> compiled_by(contests.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < contests.size(); ++i) {
    compiled_by[i] = devices[omp_get_thread_num()].get();
    for (const Timing& timing : contests[i].timings)
      prepare_plan(timing.plan, contests[i].gemm, *compiled_by[i],
                   all.at(contests[i].gemm.precision));
  }

  spread_openmp_threads(devices.size());
  for (const auto& [contest, device] : std::views::zip(contests, compiled_by)) {
    const Operands& operands = all.at(contest.gemm.precision);
    for (auto& [plan, microseconds] : contest.timings)
      microseconds = median_us(*device, prepare_plan(plan, contest.gemm, *device, operands).launch);
  }
  return {info, contests};
}

}  // namespace ladder::gemm
