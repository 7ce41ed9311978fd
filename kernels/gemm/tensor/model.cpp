#include "kernels/gemm/tensor/model.hpp"

#include <algorithm>
#include <cmath>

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

// One read and one write, at least. Past L2's size it pays for rows that straddle sectors, and for
// long rows, which it reads twice.
double halving_time(const Gemm& gemm, std::size_t depth) {
  const bool aligned = gemm.a_stride() % 4 == 0 && gemm.b_stride() % 4 == 0;
  const double passes = input_bytes(gemm) < 25e6 ? 2 : aligned ? 2.3 : 3;
  return memory_time((passes + (depth > longest_cached_row ? 1.6 : 0)) * input_bytes(gemm));
}

}  // namespace

std::size_t usable_units(const DeviceInfo& device, std::size_t cluster) {
  return cluster <= 2 ? device.compute_units : device.compute_units * 85 / 100;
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

}  // namespace ladder::gemm
