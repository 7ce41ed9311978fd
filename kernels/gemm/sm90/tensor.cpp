#include "kernels/gemm/sm90/tensor.hpp"

#include <fmt/format.h>

#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::gemm {
namespace {

// Makes `operand` a copy, and returns the pass that fills it.
Launch realign(Operand& operand, bool is_b, Descriptor gemm, Device& device,
               const Operands& operands) {
  constexpr std::size_t rows_at_once = 64;
  gemm.batch = operand.layout.count;
  operand = operand.k_major_copy(device, gemm.k);
  const std::size_t groups = ceil_div(operand.rows(), rows_at_once) * ceil_div(gemm.k, 32);
  return bind_batch(device.compile(tensor_source("sm90/realign.cu", gemm, {{"COPIES_B", is_b}})),
                    Grid::linear(groups, 4 * rows_at_once), gemm, operands, {operand.buffer});
}

Launch launch_tensor(const TensorPlan& plan, const Descriptor& gemm, Device& device,
                     const Operands& operands) {
  std::vector<Launch> passes;
  Operand tall = operand_a(gemm, operands);
  Operand flat = operand_b(gemm, operands);
  if (plan.copies(gemm, false)) passes.push_back(realign(tall, false, gemm, device, operands));
  if (plan.copies(gemm, true)) passes.push_back(realign(flat, true, gemm, device, operands));
  if (plan.swapped) std::swap(tall, flat);

  const Operand c = operand_c(gemm, operands);
  const bool c_by_box = c.aligned() && plan.k_splits == 1 && !plan.swapped;
  auto [defines, grid, tall_map, flat_map] =
      plan.ring.set_up(device, tall, flat, plan.k_splits * gemm.batch, plan.ring.outbox_bytes());
  defines.insert({{"SWAPPED", plan.swapped},
                  {"SPLIT_K", plan.k_splits > 1},
                  {"C_BY_BOX", c_by_box},
                  {"C_BY_PAIR", plan.swapped && c.layout.alignment(2) == 2}});
  grid.overlap_previous = !passes.empty();
  Source source = tensor_source("sm90/tensor.cu", gemm, defines);
  source.text.insert(0, wgmma_text(gemm.precision, plan.ring.tile_n, tall.k_major, flat.k_major) +
                            wgmma_text_from_registers(plan.ring.tile_n));
  const TensorMap c_map = c_by_box ? device.encode(c.swizzled_boxes(16)) : TensorMap{};
  passes.push_back(device.compile(source).bind(
      grid, gemm_arguments(gemm, operands, {as_int(plan.depth), tall_map, flat_map, c_map})));
  return in_sequence(std::move(passes));
}

}  // namespace

std::size_t TensorPlan::tiles(const Descriptor& gemm) const {
  return swapped ? ring.tiles(gemm.n, gemm.m) : ring.tiles(gemm.m, gemm.n);
}

bool TensorPlan::copies(const Descriptor& gemm, bool b) const {
  const bool k_major = b ? gemm.trans_b : !gemm.trans_a;
  const bool is_flat = b != swapped;
  return !is_aligned(b ? gemm.b() : gemm.a(), gemm.precision) ||
         (gemm.precision == Precision::tf32 && is_flat && !k_major);
}

std::string TensorPlan::label() const {
  const auto sizes = [&](std::size_t tall, std::size_t flat) {
    return fmt::format("{}x{}", swapped ? flat : tall, swapped ? tall : flat);
  };
  return fmt::format("wgmma {}{}, cluster {}{}", sizes(ring.tile_m, ring.tile_n),
                     swapped ? " swapped" : "", sizes(ring.cluster_m, ring.cluster_n),
                     split_k_text(k_splits));
}

Prepared TensorPlan::prepare(const Descriptor& gemm, Device& device,
                             const Operands& operands) const {
  return {with_split_k(gemm, device, operands, k_splits, Sums::f64_at_the_end,
                       [&](const Descriptor& product, const Operands& into) {
                         return launch_tensor(*this, product, device, into);
                       })};
}

}  // namespace ladder::gemm
