#include "kernels/gemm/sm90/tensor.hpp"

#include <fmt/format.h>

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

  const RingKernel kernel{.file = "sm90/tensor.cu",
                          .ring = plan.ring,
                          .tall = tall,
                          .flat = flat,
                          .multiplied = gemm.precision,
                          .k_splits = plan.k_splits,
                          .depth = plan.depth,
                          .swapped = plan.swapped,
                          .follows_a_pass = !passes.empty(),
                          .defines = {{"C_BY_PAIR", plan.swapped && gemm.c().alignment(2) == 2}}};
  passes.push_back(kernel.bind(gemm, device, operands));
  return in_sequence(std::move(passes));
}

}  // namespace

std::size_t TensorPlan::tiles(const Descriptor& gemm) const {
  return swapped ? ring.tiles(gemm.n, gemm.m) : ring.tiles(gemm.m, gemm.n);
}

bool TensorPlan::copies(const Descriptor& gemm, bool b) const {
  const bool is_flat = b != swapped;
  return !is_aligned(gemm.operand(b), gemm.precision) ||
         (gemm.precision == Precision::tf32 && is_flat && !gemm.is_k_major(b));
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
