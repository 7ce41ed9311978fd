#include "kernels/gemm/cuda/fused.hpp"

#include "kernels/gemm/cuda/tensor_map.hpp"
#include "kernels/gemm/tensor/instructions.hpp"
#include "kernels/gemm/tensor/pipeline.hpp"

namespace ladder::gemm {

Prepared prepare_plan(const Gemm& gemm, Device& device, const Operands& operands,
                      const FusedPlan& plan) {
  constexpr std::size_t stage_depth = line_bytes / sizeof(float);
  Operand tall = operand_a(gemm, operands);
  Operand flat = operand_b(gemm, operands);
  if (plan.tall_is_b) std::swap(tall, flat);

  // The size of Shared: each stage has three barriers, and a word follows them.
  const std::size_t tall_box = hopper_tile_m + (tall.along_k ? 0 : 8);
  const std::size_t stage_bytes =
      (tall_box + plan.tile_n * (flat.along_k ? 2 : 3)) * line_bytes + 24;
  constexpr std::size_t tail_bytes = 16;
  const std::size_t stages = (device.info().local_memory_bytes - tail_bytes) / stage_bytes;

  Pipeline pipeline(gemm, device, operands, plan.slices);
  Source source = pipeline.source("kernels/gemm/cuda/fused.cu", "fused",
                                  {{"TILE_N", plan.tile_n},
                                   {"CLUSTER", plan.cluster},
                                   {"TALL_IS_B", plan.tall_is_b},
                                   {"STAGES", stages},
                                   {"C_BY_FOUR", gemm.n % 4 == 0}});
  source.text.insert(0, wgmma_text_from_registers(plan.tile_n));
  const Kernel& kernel = device.compile(source);

  const auto boxes = [](const Operand& operand, std::size_t rows) {
    return operand.along_k ? operand.swizzled_boxes(rows) : operand.plain_boxes(stage_depth, rows);
  };
  pipeline.add_product(kernel,
                       {.groups = {plan.tiles(gemm) * plan.cluster, plan.slices, 1},
                        .group_size = {384, 1, 1},
                        .dynamic_local_bytes = stages * stage_bytes + tail_bytes,
                        .cluster_size = static_cast<unsigned>(plan.cluster)},
                       {boxes(tall, tall_box), boxes(flat, plan.tile_n), as_int(plan.depth)});
  return pipeline.finish(plan.label());
}

}  // namespace ladder::gemm
