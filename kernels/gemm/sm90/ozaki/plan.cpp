#include "kernels/gemm/sm90/ozaki/plan.hpp"

#include <fmt/format.h>

#include "kernels/gemm/sm90/instructions.hpp"
#include "kernels/gemm/sm90/ozaki/passes.hpp"
#include "kernels/gemm/sm90/ring.hpp"
#include "kernels/gemm/sm90/tiled_dmma.hpp"

namespace ladder::gemm {
namespace {

Launch int8_products(const Descriptor& gemm, Device& device, const ozaki::Workspace& workspace) {
  const Descriptor pairs{.m = gemm.m,
                         .n = gemm.n,
                         .k = ozaki::pitch(gemm) / 2,
                         .trans_b = true,
                         .batch = ozaki::moduli.size(),
                         .precision = Precision::f16};
  const Operands planes{{workspace.a_planes, workspace.b_planes}, {}};

  auto [defines, grid, a_map, b_map] = Ring{ozaki::tile_rows, ozaki::tile_columns, 2, 1}.set_up(
      device, operand_a(pairs, planes), operand_b(pairs, planes), pairs.batch, 0);
  defines.emplace("SPLIT_K", false);
  Source source = ozaki::source_of("products.cu", pairs, defines);
  source.text.insert(0, wgmma_text_for_int8(ozaki::tile_columns));
  return device.compile(source).bind(
      grid, {as_int(pairs.m), as_int(pairs.n), as_int(pairs.k), workspace.c_planes,
             workspace.is_trusted, a_map, b_map});
}

}  // namespace

bool OzakiPlan::can_run(const Descriptor& gemm, const DeviceInfo& device) {
  constexpr std::size_t deepest = 32768;  // for the sums of products.cu
  if (gemm.batch != 1 || gemm.k == 0 || gemm.k > deepest) return false;
  const auto [a, b, c] = ozaki::plane_bytes(gemm);
  return a + b + c <= device.memory_bytes / 4 / ozaki::moduli.size();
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
