// The models count microseconds. Their constants are fitted to an H100.
#include "kernels/gemm/tensor/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "common/arithmetic.hpp"

namespace ladder::gemm {
namespace {

constexpr double real(std::size_t value) { return static_cast<double>(value); }

double input_bytes(const Gemm& gemm) {
  return real(gemm.m + gemm.n) * real(gemm.k * element_bytes(gemm.precision));
}

double memory_time(double bytes) { return bytes / 2.9e6; }

double reduction_time(const Gemm& gemm, std::size_t slices) {
  return slices == 1 ? 0 : 1.7 + real(slices) * real(gemm.m * gemm.n) * 8 / 4e6;
}

struct Cut {
  std::size_t slices;
  std::size_t depth;

  auto operator<=>(const Cut&) const = default;
};

// K whole, and in about each wanted count of slices. A slice is `stretches` stretches of whole
// steps.
std::set<Cut> cuts(std::size_t k, std::set<std::size_t> counts, std::size_t stretches,
                   std::size_t step) {
  std::set<Cut> all;
  counts.insert(1);
  for (const std::size_t wanted : counts) {
    const std::size_t depth =
        round_up(ceil_div(k, std::max<std::size_t>(1, wanted) * stretches), step);
    all.insert({ceil_div(k, depth * stretches), depth});
  }
  return all;
}

std::vector<MmaPlan> mma_plans(const Gemm& gemm, const DeviceInfo& device) {
  constexpr std::array<MmaPlan, 19> layouts{{{16, 8, 1, 1, 8},
                                             {16, 8, 1, 1, 16},
                                             {32, 8, 1, 1, 8},
                                             {32, 8, 1, 1, 16},
                                             {32, 8, 4, 1, 2},
                                             {16, 16, 1, 1, 8},
                                             {16, 16, 1, 4, 2},
                                             {32, 16, 1, 1, 16},
                                             {32, 16, 4, 1, 2},
                                             {16, 32, 1, 1, 8},
                                             {16, 32, 1, 1, 16},
                                             {16, 32, 1, 4, 2},
                                             {32, 32, 1, 1, 8},
                                             {32, 32, 2, 2, 1},
                                             {48, 32, 1, 1, 4},
                                             {48, 32, 1, 1, 8},
                                             {64, 32, 1, 2, 2},
                                             {64, 32, 1, 1, 8},
                                             {64, 32, 1, 4, 1}}};
  std::vector<MmaPlan> plans;
  for (MmaPlan plan : layouts) {
    const std::size_t room = device.compute_units * plan.resident() / plan.tiles(gemm);
    // A few slices also even out a small count of waves.
    for (const Cut cut :
         cuts(gemm.k, {room / 2, room, room == 0 && gemm.m * gemm.n < 1U << 20 ? 4U : 1U},
              plan.warps_k, 16)) {
      plan.slices = cut.slices;
      plan.depth = cut.depth;
      plans.push_back(plan);
    }
  }
  return plans;
}

std::vector<WgmmaPlan> wgmma_plans(const Gemm& gemm, const DeviceInfo& device) {
  // Float32 keeps three sums of each element, and a line of C holds 64 halves.
  const std::vector<std::size_t> widths = gemm.precision == Precision::f32
                                              ? std::vector<std::size_t>{32, 64, 96, 128}
                                              : std::vector<std::size_t>{64, 128, 192, 256};
  std::vector<WgmmaPlan> plans;
  for (const std::size_t tile_n : widths) {
    for (WgmmaPlan plan : {WgmmaPlan{tile_n, 1, 1, 1}, {tile_n, 2, 1, 1}, {tile_n, 1, 2, 1}}) {
      for (const Cut cut : cuts(gemm.k, {device.compute_units / plan.tiles(gemm)}, 1, 64)) {
        plan.slices = cut.slices;
        plan.depth = cut.depth;
        plans.push_back(plan);
      }
    }
  }
  return plans;
}

// A cluster stays within one group of multiprocessors, so the larger ones leave some idle.
std::size_t usable_units(const DeviceInfo& device, std::size_t cluster) {
  return cluster <= 2 ? device.compute_units : device.compute_units * 85 / 100;
}

std::vector<FusedPlan> fused_plans(const Gemm& gemm, const DeviceInfo& device) {
  if (gemm.a_stride() % 4 != 0 || gemm.b_stride() % 4 != 0) return {};
  std::vector<FusedPlan> plans;
  const std::size_t flat_rows = std::min(gemm.m, gemm.n);
  std::set<std::size_t> widths;
  for (std::size_t most = 16; most <= 128; most += 8) {
    widths.insert(round_up(ceil_div(flat_rows, ceil_div(flat_rows, most)), 8));
  }
  for (const std::size_t tile_n : widths) {
    for (const std::size_t cluster : {1, 2, 3, 4, 8}) {
      FusedPlan plan{gemm.n >= gemm.m, tile_n, cluster};
      const std::size_t room = usable_units(device, cluster) / cluster / plan.tiles(gemm);
      for (const Cut cut : cuts(gemm.k, {room / 2, room}, cluster, 32)) {
        plan.slices = cut.slices;
        plan.depth = cut.depth;
        plans.push_back(plan);
      }
    }
  }
  return plans;
}

double time_of(const MmaPlan& plan, const Gemm& gemm, const DeviceInfo& device) {
  const std::size_t groups = ceil_div(plan.tiles(gemm) * plan.slices, device.compute_units);
  const auto loading = [](std::size_t rows, bool by_four, bool along_k) {
    return real(rows) * (by_four ? 0.0028 : along_k ? 0.0058 : 0.0036);
  };
  const double warp_work = 0.0002 * real(plan.warp_m * plan.warp_n) +
                           loading(plan.warp_m, plan.a_by_four(gemm), !gemm.trans_a) +
                           loading(plan.warp_n, plan.b_by_four(gemm), gemm.trans_b);
  const double work = real(groups * plan.warps()) / 4 * warp_work;  // for 16 values of k
  // A warp waits for memory at each step, and other warps hide only part of that.
  const double waits = real(ceil_div(groups, plan.resident()) * ceil_div(plan.depth, plan.step()));
  const double loop =
      std::max({0.4 * waits, real(plan.depth) / 16 * work, memory_time(input_bytes(gemm))});
  return 3.6 + loop + 0.15 * waits + work + reduction_time(gemm, plan.slices);
}

// One read and one write, at least. Past L2's size it pays for rows that straddle sectors, and for
// long rows, which it reads twice.
double halving_time(const Gemm& gemm, std::size_t depth) {
  const bool aligned = gemm.a_stride() % 4 == 0 && gemm.b_stride() % 4 == 0;
  const double passes = input_bytes(gemm) < 25e6 ? 2 : aligned ? 2.3 : 3;
  return memory_time((passes + (depth > longest_cached_row ? 1.2 : 0)) * input_bytes(gemm));
}

double time_of(const WgmmaPlan& plan, const Gemm& gemm, const DeviceInfo& device) {
  const bool halved = gemm.precision == Precision::f32;
  const double waves = real(ceil_div(plan.tiles(gemm), device.compute_units));
  const double width = real(plan.tile_n);
  const double steps = real(plan.depth * element_bytes(gemm.precision)) / 128;
  double step = std::max(0.28, halved ? 0.1 + 0.003 * width : 0.14 + 0.0021 * width);
  // Sharing an operand saves a little power, and more for the wider one. A cluster starts later.
  step *= plan.cluster_m > 1 ? 0.98 : plan.cluster_n > 1 ? 0.985 : 1;
  const double start = plan.cluster_m * plan.cluster_n > 1 ? 6 : 5;
  const double loop =
      std::max(waves * (steps * step + 0.015 * width), memory_time(input_bytes(gemm)));
  return start + (halved ? halving_time(gemm, plan.depth) : 0) + loop +
         reduction_time(gemm, plan.slices);
}

double time_of(const FusedPlan& plan, const Gemm& gemm, const DeviceInfo& device) {
  const std::size_t blocks = plan.tiles(gemm) * plan.cluster * plan.slices;
  const std::size_t units = usable_units(device, plan.cluster);
  const double waves = real(ceil_div(blocks, units));
  const double width = real(plan.tile_n);
  const double block = 1.2 + real(plan.depth) / 32 * (0.3 + 0.0055 * width) + 0.018 * width;
  const double summing = plan.cluster > 1 ? 0.6 + 0.1 * real(plan.cluster) : 0;
  // A last wave that is part empty cannot draw the whole bandwidth.
  const double memory = memory_time(input_bytes(gemm)) * (1 + 0.5 * (waves - 1) / waves);
  // Work and memory overlap well, except where they are nearly equal.
  const double both = std::pow(std::pow(waves * block, 4) + std::pow(memory, 4), 0.25);
  return 3.6 + both + waves * summing + reduction_time(gemm, plan.slices);
}

template <class Plan>
Plan quickest(const std::vector<Plan>& plans, const Gemm& gemm, const DeviceInfo& device) {
  return std::ranges::min(plans, {}, [&](const Plan& plan) { return time_of(plan, gemm, device); });
}

}  // namespace

std::size_t MmaPlan::resident() const {
  const std::size_t area = warp_m * warp_n;
  const std::size_t warps_that_fit = area > 1024 ? 8 : area > 128 ? 16 : 24;
  return warps_that_fit / warps();
}

std::size_t MmaPlan::tiles(const Gemm& gemm) const {
  return ceil_div(gemm.m, warps_m * warp_m) * ceil_div(gemm.n, warps_n * warp_n);
}

// Across K, four floats are four bands of eight rows.
bool MmaPlan::a_by_four(const Gemm& gemm) const {
  return gemm.a_stride() % 4 == 0 && (!gemm.trans_a || warp_m % 32 == 0);
}

bool MmaPlan::b_by_four(const Gemm& gemm) const {
  return gemm.b_stride() % 4 == 0 && (gemm.trans_b || warp_n % 32 == 0);
}

std::string MmaPlan::label() const {
  return fmt::format("mma {}x{}, warps {}x{}x{}, slices {}", warp_m, warp_n, warps_m, warps_n,
                     warps_k, slices);
}

std::size_t WgmmaPlan::tiles(const Gemm& gemm) const {
  return round_up(ceil_div(gemm.m, hopper_tile_m), cluster_m) *
         round_up(ceil_div(gemm.n, tile_n), cluster_n) * slices;
}

std::string WgmmaPlan::label() const {
  return fmt::format("wgmma {}x{}, cluster {}x{}, slices {}", hopper_tile_m, tile_n, cluster_m,
                     cluster_n, slices);
}

std::size_t FusedPlan::tiles(const Gemm& gemm) const {
  return ceil_div(tall_is_b ? gemm.n : gemm.m, hopper_tile_m) *
         ceil_div(tall_is_b ? gemm.m : gemm.n, tile_n);
}

std::string FusedPlan::label() const {
  return fmt::format("fused {}x{}, cluster {}, slices {}", tall_is_b ? tile_n : hopper_tile_m,
                     tall_is_b ? hopper_tile_m : tile_n, cluster, slices);
}

bool worth_splitting(const Gemm& gemm) {
  const bool by_vector = std::min(gemm.m, gemm.n) <= 2;
  const bool mostly_output = gemm.k < least_halved_k && gemm.m * gemm.n > 1U << 17;
  return gemm.k >= least_mma_k && !by_vector && !mostly_output;
}

MmaPlan plan_mma(const Gemm& gemm, const DeviceInfo& device) {
  return quickest(mma_plans(gemm, device), gemm, device);
}

WgmmaPlan plan_wgmma(const Gemm& gemm, const DeviceInfo& device) {
  return quickest(wgmma_plans(gemm, device), gemm, device);
}

HopperPlan plan_on_hopper(const Gemm& gemm, const DeviceInfo& device) {
  std::vector<HopperPlan> plans{plan_mma(gemm, device)};
  if (gemm.k >= least_halved_k) plans.emplace_back(plan_wgmma(gemm, device));
  if (gemm.k >= least_fused_k)
    std::ranges::copy(fused_plans(gemm, device), std::back_inserter(plans));
  return std::ranges::min(plans, {}, [&](const HopperPlan& any) {
    return std::visit([&](const auto& plan) { return time_of(plan, gemm, device); }, any);
  });
}

}  // namespace ladder::gemm
