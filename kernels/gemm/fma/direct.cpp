#include "kernels/gemm/fma/direct.hpp"

#include <algorithm>

#include "common/arithmetic.hpp"

namespace ladder::gemm {

DirectPlan::Groups DirectPlan::groups(const Descriptor& gemm) const {
  const std::size_t k = std::max<std::size_t>(gemm.k, 1);
  // An odd count of runs apart, lines start in different banks.
  const std::size_t pitch = item_rows < 4 ? item_rows : item_rows | 4U;
  const std::size_t most_lines = (20U << 10) / real_bytes(gemm.precision) / pitch;
  const std::size_t lines = std::min(most_lines, group_size * ceil_div(k, gemm.n));
  const std::size_t strips = std::min(group_size / gemm.n, lines / k);
  return {lines, pitch, strips, ceil_div(gemm.batch * ceil_div(gemm.m, item_rows), strips)};
}

Prepared DirectPlan::prepare(const Descriptor& gemm, Device& device,
                             const Operands& operands) const {
  const Groups cut = groups(gemm);
  const Defines defines{{"ITEM_ROWS", item_rows},
                        {"LINES", cut.lines},
                        {"PITCH", cut.pitch},
                        {"READS_C", gemm.beta != 0}};
  return {device.compile(gemm_source("fma/direct.cl", gemm, defines))
              .bind(Grid::linear(cut.count, group_size),
                    gemm_arguments(gemm, operands, {static_cast<std::uint32_t>(cut.strips)}))};
}

}  // namespace ladder::gemm
