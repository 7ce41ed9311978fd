#include "kernels/gemm/portable/thin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "common/arithmetic.hpp"
#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

constexpr std::size_t item_lines = 4;
constexpr std::size_t resident_items = 512;  // on a compute unit

// The shape as thin.cl sees it, and what follows from that alone.
struct View {
  View(const Gemm& gemm, const DeviceInfo& device)
      : a_is_thin(gemm.m < gemm.n),
        along_k(a_is_thin ? gemm.trans_b : !gemm.trans_a),
        thin(std::min(gemm.m, gemm.n)),
        lines(std::max(gemm.m, gemm.n)),
        width(std::gcd(along_k ? gemm.k : lines, 4)) {
    // With long runs across many thin lines, each lane of a warp would read its own cache line.
    if (along_k && thin > 4 && gemm.trans_a == gemm.trans_b) width = 1;
    // Across lines a group reads short pieces of many rows, and a larger one reads longer pieces.
    if (!along_k && thin == 1 && device.max_group_size >= resident_items)
      group_size = resident_items;
    if (thin <= 4) batch_depth = thin == 1 && (!along_k || width == 4) ? 16 : 8;
    if (gemm.precision == Precision::f64) batch_depth = std::max(batch_depth / 2, run_depth());
  }

  std::size_t run_depth() const { return along_k ? width : 1; }
  std::size_t groups(std::size_t depth_items) const {
    return ceil_div(lines, group_size / depth_items * item_lines);
  }

  bool a_is_thin;
  bool along_k;  // whether the long operand's neighbours in memory differ in k
  std::size_t thin;
  std::size_t lines;
  std::size_t width;  // of the long operand's loads
  std::size_t group_size = 256;
  std::size_t batch_depth = 4;  // values of k that a work-item loads together: as registers allow
};

// A least-squares fit to an H100 with a cold cache, less what all plans share.
double estimate_us(const Gemm& gemm, const View& view, const ThinPlan& plan,
                   const DeviceInfo& device) {
  constexpr double batch_latency_us = 0.7;
  constexpr double wave_start_us = 1.4;
  constexpr double finish_us = 3;
  constexpr double partial_sum_us = 3.5e-6;
  // These three are for each 256 work-items.
  constexpr double depth_us = 0.07;
  constexpr double thin_depth_us = 0.005;
  constexpr double thin_line_us = 0.11;
  const auto real = [](std::size_t count) { return static_cast<double>(count); };

  const std::size_t items =
      ceil_div(view.groups(plan.depth_items) * plan.parts, device.compute_units) * view.group_size;
  const std::size_t depth = ceil_div(gemm.k, plan.parts * plan.depth_items);
  const double waiting =
      real(ceil_div(items, resident_items)) *
      (wave_start_us + real(ceil_div(depth, view.batch_depth)) * batch_latency_us);

  // Each piece of neighbours that a group reads costs some more, most of all if it is not aligned.
  const std::size_t piece = view.along_k ? plan.depth_items * view.width
                                         : view.group_size / plan.depth_items * item_lines;
  const double waste = (view.width == 4 ? 4.4 : 16) / real(piece);
  const double thin = real(view.thin);
  const double working =
      real(depth) * (depth_us + thin * thin_depth_us) * (1 + waste) + thin * thin_line_us;

  const double finishing = finish_us + real(plan.parts * gemm.m * gemm.n) * partial_sum_us;
  return std::hypot(waiting, real(items) / 256 * working) + (plan.parts > 1 ? finishing : 0);
}

}  // namespace

std::optional<ThinPlan> plan_thin(const Gemm& gemm, const DeviceInfo& device) {
  const View view(gemm, device);
  const std::size_t group_size = view.group_size;
  // Tiles take over sooner where there is little to read for each result.
  const std::size_t thickest = gemm.k >= 64 || view.lines <= 16384 ? 8 : 4;
  if (view.thin > thickest ||
      static_obstacle(device, group_size, (item_lines * view.thin + 1) * group_size,
                      gemm.precision)) {
    return std::nullopt;
  }
  std::vector<ThinPlan> plans;
  for (std::size_t depth_items = 1; depth_items <= group_size; depth_items *= 2) {
    plans.push_back({depth_items, 1});
    const std::size_t batches = ceil_div(gemm.k, depth_items * view.batch_depth);
    for (const std::size_t groups_for_each_unit : {1, 2, 4}) {
      const std::size_t parts =
          std::min(groups_for_each_unit * device.compute_units / view.groups(depth_items), batches);
      if (parts > 1) plans.push_back({depth_items, parts});
    }
  }
  return std::ranges::min(
      plans, {}, [&](const ThinPlan& plan) { return estimate_us(gemm, view, plan, device); });
}

Prepared prepare_thin(const Gemm& gemm, Device& device, const Operands& operands,
                      const ThinPlan& plan) {
  const View view(gemm, device.info());
  const std::size_t group_size = view.group_size;
  const std::size_t steps =
      ceil_div(ceil_div(gemm.k, plan.parts), plan.depth_items * view.run_depth());
  const std::size_t batch = std::min(std::bit_ceil(steps), view.batch_depth / view.run_depth());
  const Defines defines{{"RESIDENT", resident_items / group_size},
                        {"A_IS_THIN", view.a_is_thin},
                        {"THIN", view.thin},
                        {"LINE_ITEMS", group_size / plan.depth_items},
                        {"DEPTH_ITEMS", plan.depth_items},
                        {"ITEM_LINES", item_lines},
                        {"WIDTH", view.width},
                        {"BATCH", batch},
                        {"SUMS_IN_DOUBLES", plan.in_doubles}};
  Prepared prepared =
      split_k(gemm, device, operands, device.compile(portable_source("thin", gemm, defines)),
              Grid::linear(view.groups(plan.depth_items), group_size),
              round_up(ceil_div(gemm.k, plan.parts), plan.depth_items * batch * view.run_depth()),
              plan.in_doubles);
  prepared.configuration.insert(
      0, fmt::format("thin{}, K shared by {}", plan.in_doubles ? " in doubles" : "",
                     plan.depth_items));
  return prepared;
}

}  // namespace ladder::gemm
