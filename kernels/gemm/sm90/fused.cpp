#include "kernels/gemm/sm90/fused.hpp"

#include <fmt/format.h>

#include <span>
#include <vector>

#include "kernels/gemm/sm90/instructions.hpp"
#include "kernels/gemm/sm90/raw_layout.cuh"

namespace ladder::gemm {
namespace {

RawLayout raw_layout(const Operand& operand, std::size_t rows) {
  const Layout& of = operand.layout;
  return {as_int(rows), operand.k_major, as_int(of.stride % 4), of.origin_alignment(4) < 4,
          of.batch_stride % 4 == 0 ? 1 : 4};
}

Argument combs_of(Device& device, const Operand& operand, const RawLayout& layout) {
  if (layout.swizzled()) return device.encode(operand.swizzled_boxes(layout.lines()));
  std::vector<TensorMap> maps;
  for (int family = 0; family < layout.families; ++family) {
    for (int comb = 0; comb < layout.combs(); ++comb) {
      maps.push_back(
          device.encode(operand.family(family, layout.families)
                            .plain_boxes(layout.lines(), layout.width(), comb, layout.combs())));
    }
  }
  Argument all = maps[0];
  const auto bytes = std::as_bytes(std::span(maps));
  all.value.assign(bytes.begin(), bytes.end());
  return all;
}

Launch launch_fused(const FusedPlan& plan, const Descriptor& gemm, Device& device,
                    const Operands& operands, const Buffer& counts) {
  Operand tall = operand_a(gemm, operands);
  Operand flat = operand_b(gemm, operands);
  if (plan.tall_is_b) std::swap(tall, flat);
  const RawLayout tall_layout = raw_layout(tall, hopper_tile_m);
  const RawLayout flat_layout = raw_layout(flat, plan.tile_n);

  // Shared memory holds the stages, their barriers, and then a resident block's tile.
  const std::size_t raw_floats =
      tall_layout.floats() + (flat_layout.swizzled() ? 0 : flat_layout.floats());
  const std::size_t stage_bytes =
      round_up(2 * plan.tile_n * line_bytes + raw_floats * sizeof(float), 1024);
  constexpr std::size_t padding = 4;  // of the tile's rows, against bank conflicts
  const std::size_t tile_bytes =
      (plan.tile_n + padding) * (hopper_tile_m + padding) * sizeof(float);
  const std::size_t tail_bytes = 1024 + (plan.resident ? tile_bytes : 0);
  const std::size_t stages = (device.info().local_memory_bytes - tail_bytes) / stage_bytes;

  Source source = tensor_source("sm90/fused.cu", gemm,
                                {{"TILE_M", hopper_tile_m},
                                 {"TILE_N", plan.tile_n},
                                 {"CLUSTER", plan.cluster},
                                 {"TALL_IS_B", plan.tall_is_b},
                                 {"TALL_SKEW", tall_layout.skew},
                                 {"TALL_SHIFTED", tall_layout.shifted},
                                 {"TALL_FAMILIES", tall_layout.families},
                                 {"FLAT_SKEW", flat_layout.skew},
                                 {"FLAT_SHIFTED", flat_layout.shifted},
                                 {"FLAT_FAMILIES", flat_layout.families},
                                 {"STAGES", stages},
                                 {"RESIDENT", plan.resident},
                                 {"TILE_PADDING", padding},
                                 {"TILE_BYTES", tile_bytes},
                                 {"SPLIT_K", plan.k_splits > 1},
                                 {"FLUSH_DEPTH", flush_depth(plan.depth, 1024)},
                                 {"C_BY_FOUR", gemm.c().alignment(4) == 4}});
  source.text.insert(0, wgmma_text_from_registers(plan.tile_n));
  Grid grid{.groups = {plan.tiles(gemm) * plan.cluster, plan.k_splits},
            .group_size = {384, 1, 1},
            .dynamic_local_bytes = stages * stage_bytes + tail_bytes,
            .cluster_size = static_cast<unsigned>(plan.cluster)};
  const Kernel& kernel = device.compile(source);
  const std::vector<Argument> more{counts, as_int(plan.depth), combs_of(device, tall, tall_layout),
                                   combs_of(device, flat, flat_layout)};
  if (!plan.resident) return bind_batch(kernel, grid, gemm, operands, more);
  grid.groups[2] = plan.matrices_at_once(gemm, device.info());
  return kernel.bind(grid, gemm_arguments(gemm, operands, more));
}

}  // namespace

std::size_t FusedPlan::tiles(const Descriptor& gemm) const {
  return ceil_div(tall_is_b ? gemm.n : gemm.m, hopper_tile_m) *
         ceil_div(tall_is_b ? gemm.m : gemm.n, tile_n);
}

std::size_t FusedPlan::matrices_at_once(const Descriptor& gemm, const DeviceInfo& device) const {
  return std::min(gemm.batch, device.compute_units / tiles(gemm));
}

std::string FusedPlan::label() const {
  return fmt::format("fused {}x{}, cluster {}{}", tall_is_b ? tile_n : hopper_tile_m,
                     tall_is_b ? hopper_tile_m : tile_n, cluster,
                     resident ? ", resident" : split_k_text(k_splits));
}

Prepared FusedPlan::prepare(const Descriptor& gemm, Device& device,
                            const Operands& operands) const {
  return counting_fallback(gemm, device, [&](const Buffer& counts) {
    return with_split_k(gemm, device, operands, k_splits, Sums::f64_at_the_end,
                        [&](const Descriptor& product, const Operands& into) {
                          return launch_fused(*this, product, device, into, counts);
                        });
  });
}

}  // namespace ladder::gemm
