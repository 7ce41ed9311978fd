#include "kernels/gemm/sm90/wgmma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/gemm/sm90/halves.cuh"
#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::gemm {
namespace {

// A and B as wgmma.cu reads them, with their scales in float32, and the passes that make them so.
class Staging {
 public:
  Staging(const Descriptor& gemm, Device& device, const Operands& operands, const WgmmaPlan& plan)
      : a(operand_a(gemm, operands)),
        b(operand_b(gemm, operands)),
        gemm_(gemm),
        device_(device),
        operands_(operands) {
    if (gemm.precision == Precision::f32) {
      split(plan);
    } else {
      realign(a, false);
      realign(b, true);
    }
  }

  Operand a;
  Operand b;
  Buffer a_scales;
  Buffer b_scales;
  std::vector<Launch> passes;

 private:
  // Makes it a K-major copy, in whole lines of 32 values.
  void allocate_copy(Operand& of) {
    const Layout copy(of.rows(), round_up(gemm_.k, 32), false, of.layout.count);
    of = {device_.allocate(copy.extent() * element_bytes(of.precision)), of.precision, copy, true};
  }

  Buffer allocate_scales(const Operand& of, std::size_t k_splits) {
    return device_.allocate(of.layout.count * k_splits * scales_per_split(as_int(of.rows())) *
                            sizeof(RowScale));
  }

  void split(const WgmmaPlan& plan) {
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
        .groups = {ceil_div(gemm_.m, panel(a)) + ceil_div(gemm_.n, panel(b)), plan.k_splits},
        .group_size = {threads, 1, 1}};
    allocate_copy(a);
    allocate_copy(b);
    a_scales = allocate_scales(a, plan.k_splits);
    b_scales = allocate_scales(b, plan.k_splits);
    passes.push_back(
        bind_batch(device_.compile(tensor_source("sm90/split_pass.cu", gemm_, defines)), grid,
                   gemm_, operands_, {as_int(plan.depth), a.buffer, b.buffer, a_scales, b_scales}));
  }

  // Unless wgmma can read the operand where it is.
  void realign(Operand& operand, bool is_b) {
    constexpr std::size_t rows_at_once = 64;
    if (operand.aligned() && (operand.k_major || operand.precision != Precision::tf32)) return;
    Descriptor distinct = gemm_;
    distinct.batch = operand.layout.count;
    allocate_copy(operand);
    const std::size_t groups = ceil_div(operand.rows(), rows_at_once) * ceil_div(gemm_.k, 32);
    passes.push_back(bind_batch(
        device_.compile(tensor_source("sm90/realign.cu", distinct, {{"COPIES_B", is_b}})),
        Grid::linear(groups, 4 * rows_at_once), distinct, operands_, {operand.buffer}));
  }

  const Descriptor& gemm_;
  Device& device_;
  const Operands& operands_;
};

Launch launch_wgmma(const WgmmaPlan& plan, const Descriptor& gemm, Device& device,
                    const Operands& operands, const Buffer& counts) {
  Staging staging(gemm, device, operands, plan);
  const Operand& a = staging.a;
  const Operand& b = staging.b;
  // A TF32 map would round the result.
  const Precision stored = gemm.precision == Precision::tf32 ? Precision::f32 : gemm.precision;
  const Operand c{operands.output, stored, gemm.c(), true};
  const bool c_by_box = c.aligned() && plan.k_splits == 1;

  // The size of Shared: each stage has two barriers, and each of eight warps two boxes of C.
  const std::size_t stage_bytes = (hopper_tile_m + plan.tile_n) * line_bytes + 16;
  constexpr std::size_t outbox_bytes = line_bytes * 16 * 2 * 8;
  const std::size_t stages = (device.info().local_memory_bytes - outbox_bytes) / stage_bytes;
  Source source = tensor_source("sm90/wgmma.cu", gemm,
                                {{"TILE_N", plan.tile_n},
                                 {"CLUSTER_M", plan.cluster_m},
                                 {"CLUSTER_N", plan.cluster_n},
                                 {"STAGES", stages},
                                 {"SPLIT_K", plan.k_splits > 1},
                                 {"FLUSH_DEPTH", flush_depth(plan.depth, 4096)},
                                 {"A_STAGED_K_MAJOR", a.k_major},
                                 {"B_STAGED_K_MAJOR", b.k_major},
                                 {"C_BY_BOX", c_by_box}});
  source.text.insert(0, wgmma_text(gemm.precision, plan.tile_n, a.k_major, b.k_major) +
                            wgmma_text_from_registers(plan.tile_n));

  const std::size_t tiles = plan.tiles(gemm) * plan.k_splits * gemm.batch;
  const std::size_t cluster = plan.cluster_m * plan.cluster_n;
  const Grid grid{
      .groups = {std::min(tiles, device.info().compute_units / cluster * cluster), 1, 1},
      .group_size = {384, 1, 1},
      .dynamic_local_bytes = stages * stage_bytes + outbox_bytes,
      .cluster_size = static_cast<unsigned>(cluster),
      .overlap_previous = !staging.passes.empty()};
  const std::vector<Argument> more{
      counts,
      gemm.precision == Precision::f32 ? device.allocate(8 * tiles)
                                       : Buffer(),  // a flag for each warp
      staging.a_scales,
      staging.b_scales,
      as_int(plan.depth),
      device.encode(a.swizzled_boxes(a.k_major ? hopper_tile_m / plan.cluster_n : 64)),
      device.encode(b.swizzled_boxes(b.k_major ? plan.tile_n / plan.cluster_m : 64)),
      c_by_box ? device.encode(c.swizzled_boxes(16)) : TensorMap{}};
  staging.passes.push_back(device.compile(source).bind(grid, gemm_arguments(gemm, operands, more)));
  return in_sequence(std::move(staging.passes));
}

}  // namespace

std::size_t WgmmaPlan::tiles(const Descriptor& gemm) const {
  return round_up(ceil_div(gemm.m, hopper_tile_m), cluster_m) *
         round_up(ceil_div(gemm.n, tile_n), cluster_n);
}

std::string WgmmaPlan::label() const {
  return fmt::format("wgmma {}x{}, cluster {}x{}{}", hopper_tile_m, tile_n, cluster_m, cluster_n,
                     split_k_text(k_splits));
}

Prepared WgmmaPlan::prepare(const Descriptor& gemm, Device& device,
                            const Operands& operands) const {
  const auto launch = [&](const Buffer& counts) {
    return with_split_k(gemm, device, operands, k_splits, Sums::f64_at_the_end,
                        [&](const Descriptor& product, const Operands& into) {
                          return launch_wgmma(*this, product, device, into, counts);
                        });
  };
  return gemm.precision == Precision::f32 ? counting_fallback(gemm, device, launch)
                                          : Prepared{launch({})};
}

}  // namespace ladder::gemm
