#include "kernels/gemm/fma/skinny.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/arithmetic.hpp"

namespace ladder::gemm {

SkinnyView::SkinnyView(const Descriptor& gemm, const DeviceInfo& device)
    : a_is_short(gemm.m < gemm.n),
      k_major(gemm.is_k_major(a_is_short)),
      short_lines(std::min(gemm.m, gemm.n)),
      long_lines(std::max(gemm.m, gemm.n)),
      width(gemm.operand(a_is_short).alignment(4)) {
  // With long runs across many short lines, each lane of a warp would read its own cache line.
  if (k_major && short_lines > 4 && gemm.trans_a == gemm.trans_b) width = 1;
  // Across lines a group reads short pieces of many rows, and a larger one reads longer pieces.
  if (!k_major && short_lines == 1 && device.max_group_size >= resident_items)
    group_size = resident_items;
  if (short_lines <= 4) load_depth = short_lines == 1 && (!k_major || width == 4) ? 16 : 8;
  if (gemm.precision == Precision::f64) load_depth = std::max(load_depth / 2, run_depth());
}

std::size_t SkinnyView::groups(std::size_t depth_items) const {
  return ceil_div(long_lines, group_lines(depth_items));
}

std::string SkinnyPlan::label() const {
  return fmt::format("skinny{}, K shared by {}{}", f64_sums ? " in f64" : "", depth_items,
                     split_k_text(k_splits));
}

Prepared SkinnyPlan::prepare(const Descriptor& gemm, Device& device,
                             const Operands& operands) const {
  const SkinnyView view(gemm, device.info());
  const std::size_t step = depth_items * view.run_depth();
  // Turns of equal length, since steps past the end of K are multiplied too.
  const std::size_t all_steps = std::max<std::size_t>(ceil_div(gemm.k, k_splits * step), 1);
  const std::size_t turns = ceil_div(all_steps * view.run_depth(), view.load_depth);
  const std::size_t steps = ceil_div(all_steps, turns);
  const SplitK split(gemm.k, k_splits, steps * step);

  // A run's factors lie along K, or else are neighbours all if the short operand has no padding.
  const Layout other = gemm.operand(!view.a_is_short);
  const bool other_k_major = gemm.is_k_major(!view.a_is_short);
  const bool is_packed = !other_k_major && other.stride == view.short_lines;
  const std::size_t factor_width =
      other_k_major ? other.alignment(view.run_depth())
      : is_packed   ? other.origin_alignment(std::gcd(view.short_lines * view.run_depth(), 4))
                    : 1;
  const Defines defines{{"RESIDENT", SkinnyView::resident_items / view.group_size},
                        {"A_IS_SHORT", view.a_is_short},
                        {"SHORT_LINES", view.short_lines},
                        {"SHORT_IS_PACKED", is_packed},
                        {"LINE_ITEMS", view.group_size / depth_items},
                        {"DEPTH_ITEMS", depth_items},
                        {"ITEM_LINES", SkinnyView::item_lines},
                        {"WIDTH", view.width},
                        {"FACTOR_WIDTH", factor_width},
                        {"STEPS", steps},
                        {"F64_SUMS", f64_sums}};
  const Grid grid{.groups = {view.groups(depth_items), split.count},
                  .group_size = {view.group_size, 1, 1}};
  const auto multiply = [&](const Descriptor& product, const Operands& into) {
    return bind_batch(device.compile(gemm_source("fma/skinny.cl", product, defines)), grid, product,
                      into, {split.depth});
  };
  return {with_split_k(gemm, device, operands, split.count, f64_sums ? Sums::f64 : Sums::real,
                       multiply)};
}

}  // namespace ladder::gemm
