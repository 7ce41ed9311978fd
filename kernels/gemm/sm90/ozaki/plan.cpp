#include "kernels/gemm/sm90/ozaki/plan.hpp"

#include <fmt/format.h>

#include "kernels/gemm/sm80/tiled_dmma.hpp"
#include "kernels/gemm/sm90/instructions.hpp"
#include "kernels/gemm/sm90/ozaki/passes.hpp"
#include "kernels/gemm/sm90/tma.hpp"

namespace ladder::gemm {
namespace {

Launch int8_products(const Descriptor& gemm, Device& device, const ozaki::Workspace& workspace) {
  constexpr std::size_t cluster = 2;  // blocks that share a tile of B
  const Descriptor pairs{.m = gemm.m,
                         .n = gemm.n,
                         .k = ozaki::pitch(gemm) / 2,
                         .trans_b = true,
                         .batch = ozaki::moduli.size(),
                         .precision = Precision::f16};
  const Operands planes{{workspace.a_planes, workspace.b_planes}, {}};

  const std::size_t stage_bytes = (ozaki::tile_rows + ozaki::tile_columns) * line_bytes + 16;
  const std::size_t stages = device.info().local_memory_bytes / stage_bytes;
  Source source = ozaki::source_of("products.cu", pairs,
                                   {{"TILE_N", ozaki::tile_columns},
                                    {"CLUSTER_M", cluster},
                                    {"CLUSTER_N", 1},
                                    {"STAGES", stages},
                                    {"SPLIT_K", false},
                                    {"A_STAGED_K_MAJOR", true},
                                    {"B_STAGED_K_MAJOR", true}});
  source.text.insert(0, wgmma_text_for_int8(ozaki::tile_columns));
  const Grid grid{.groups = {device.info().compute_units / cluster * cluster, 1, 1},
                  .group_size = {384, 1, 1},
                  .dynamic_local_bytes = stages * stage_bytes,
                  .cluster_size = cluster};
  return device.compile(source).bind(
      grid,
      {as_int(pairs.m), as_int(pairs.n), as_int(pairs.k), workspace.c_planes, workspace.is_trusted,
       device.encode(operand_a(pairs, planes).swizzled_boxes(ozaki::tile_rows)),
       device.encode(operand_b(pairs, planes).swizzled_boxes(ozaki::tile_columns / cluster))});
}

}  // namespace

bool OzakiPlan::can_run(const Descriptor& gemm, const DeviceInfo& device) {
  constexpr std::size_t deepest = 32768;  // for the sums of products.cu
  if (gemm.batch != 1 || gemm.k == 0 || gemm.k > deepest) return false;
  const std::size_t plane_bytes = (gemm.m + gemm.n) * ozaki::pitch(gemm) +
                                  ozaki::tiles(gemm) * ozaki::tile_rows * ozaki::tile_columns;
  return plane_bytes <= device.memory_bytes / 4 / ozaki::moduli.size();
}

std::string OzakiPlan::label() { return fmt::format("ozaki, {} moduli", ozaki::moduli.size()); }

Prepared OzakiPlan::prepare(const Descriptor& gemm, Device& device, const Operands& operands) {
  const ozaki::Workspace workspace(gemm, device);
  return counting_fallback(gemm, device, [&](const Buffer& counts) {
    return in_sequence(
        {ozaki::split(gemm, device, operands, workspace, counts),
         int8_products(gemm, device, workspace),
         ozaki::reconstruct(gemm, device, operands, workspace),
         TiledDmmaPlan{128, 64}.prepare(gemm, device, operands, workspace.is_trusted).launch});
  });
}

}  // namespace ladder::gemm
