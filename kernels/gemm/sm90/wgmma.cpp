#include "kernels/gemm/sm90/wgmma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/gemm/sm90/halves.cuh"

namespace ladder::gemm {
namespace {

// An operand as split_pass.cu leaves it.
struct Halves {
  Halves(const Operand& whole, Device& device, std::size_t k, std::size_t k_splits)
      : values(whole.k_major_copy(device, k)),
        scales(device.allocate(whole.layout.count * k_splits *
                               scales_per_split(as_int(whole.rows())) * sizeof(RowScale))) {}

  Operand values;
  Buffer scales;
};

Launch split_pass(const WgmmaPlan& plan, const Descriptor& gemm, Device& device,
                  const Operands& operands, const Halves& a_halves, const Halves& b_halves) {
  const Operand a = operand_a(gemm, operands);
  const Operand b = operand_b(gemm, operands);
  // A panel should fit in its block's registers. Across K it must be a sector wide, and one that
  // comes from memory twice anyway may as well be a whole line wide.
  constexpr std::size_t values_per_thread = 32;
  const auto least_rows = [&](const Operand& of) -> std::size_t {
    return of.k_major ? 1 : plan.depth > longest_cached_row ? 32 : 8;
  };
  const std::size_t depth = std::bit_ceil(plan.depth);
  const std::size_t threads = std::clamp<std::size_t>(
      std::max(least_rows(a), least_rows(b)) * depth / values_per_thread, 256, 1024);
  const auto panel = [&](const Operand& of) {
    return std::clamp(threads * values_per_thread / depth, least_rows(of), threads / 4);
  };
  const Defines defines{{"THREADS", threads},
                        {"RUNS", values_per_thread / 8},
                        {"A_PANEL", panel(a)},
                        {"B_PANEL", panel(b)}};
  const Grid grid{
      .groups = {ceil_div(gemm.m, panel(a)) + ceil_div(gemm.n, panel(b)), plan.k_splits},
      .group_size = {threads, 1, 1}};
  return bind_batch(device.compile(tensor_source("sm90/split_pass.cu", gemm, defines)), grid, gemm,
                    operands,
                    {as_int(plan.depth), a_halves.values.buffer, b_halves.values.buffer,
                     a_halves.scales, b_halves.scales});
}

Launch launch_wgmma(const WgmmaPlan& plan, const Descriptor& gemm, Device& device,
                    const Operands& operands, const Buffer& counts) {
  const Halves a(operand_a(gemm, operands), device, gemm.k, plan.k_splits);
  const Halves b(operand_b(gemm, operands), device, gemm.k, plan.k_splits);
  const Launch splitting = split_pass(plan, gemm, device, operands, a, b);

  const RingKernel kernel{.file = "sm90/wgmma.cu",
                          .ring = plan.ring(),
                          .tall = a.values,
                          .flat = b.values,
                          .multiplied = Precision::f16,
                          .k_splits = plan.k_splits,
                          .depth = plan.depth,
                          .follows_a_pass = true,
                          .defines = {{"FLUSH_DEPTH", flush_depth(plan.depth, 4096)}}};
  const Buffer failed =
      device.allocate(8 * plan.k_splits * gemm.batch * plan.tiles(gemm));  // a flag for each warp
  return in_sequence(
      {splitting, kernel.bind(gemm, device, operands, {counts, failed, a.scales, b.scales})});
}

}  // namespace

std::string WgmmaPlan::label() const {
  return fmt::format("wgmma {}x{}, cluster {}x{}{}", hopper_tile_m, tile_n, cluster_m, cluster_n,
                     split_k_text(k_splits));
}

Prepared WgmmaPlan::prepare(const Descriptor& gemm, Device& device,
                            const Operands& operands) const {
  return counting_fallback(gemm, device, [&](const Buffer& counts) {
    return with_split_k(gemm, device, operands, k_splits, Sums::f64_at_the_end,
                        [&](const Descriptor& product, const Operands& into) {
                          return launch_wgmma(*this, product, device, into, counts);
                        });
  });
}

}  // namespace ladder::gemm
