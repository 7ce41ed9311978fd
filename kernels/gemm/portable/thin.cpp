#include "kernels/gemm/portable/thin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "common/arithmetic.hpp"
#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

constexpr std::size_t group_size = 256;

// The shape as thin.cl sees it, and what follows from that alone.
struct View {
  explicit View(const Gemm& gemm)
      : a_is_thin(gemm.m < gemm.n),
        along_k(a_is_thin ? gemm.trans_b : !gemm.trans_a),
        thin(std::min(gemm.m, gemm.n)),
        lines(std::max(gemm.m, gemm.n)),
        item_lines(along_k && thin <= 4 ? 2 : 4),
        width(along_k ? 1 : std::gcd(lines, 4)),
        batch(thin <= (along_k ? 4 : 2) ? 8 : 4) {}

  bool a_is_thin;
  bool along_k;  // whether the long operand's neighbours in memory differ in k
  std::size_t thin;
  std::size_t lines;
  std::size_t item_lines;
  std::size_t width;  // of the long operand's loads
  std::size_t batch;  // steps of K whose loads are in flight together: as registers allow
};

}  // namespace

bool suits_thin(const Gemm& gemm, const DeviceInfo& device) {
  const View view(gemm);
  const std::size_t local_bytes =
      view.item_lines * view.thin * group_size * element_bytes(gemm.precision);
  // Tiles take over sooner where they read as well: across lines, or along lines that are short.
  const std::size_t thickest = view.along_k && gemm.k >= group_size ? 8 : 4;
  return view.thin <= thickest && local_bytes <= static_local_limit &&
         !group_obstacle(device, group_size, local_bytes);
}

Prepared prepare_thin(const Gemm& gemm, Device& device, const Operands& operands) {
  const View view(gemm);
  const std::size_t enough_groups = 4 * device.info().compute_units;
  std::size_t depth_items = std::min<std::size_t>(32, std::bit_ceil(ceil_div(gemm.k, view.batch)));
  const auto groups = [&] {
    return ceil_div(view.lines, group_size / depth_items * view.item_lines);
  };
  const auto batches = [&] { return ceil_div(gemm.k, depth_items * view.batch); };

  // To fill the device, first share K inside a group, as far as loads still cover whole sectors.
  // Then share it between groups, if that saves more than the second launch costs.
  constexpr std::size_t batches_worth_a_launch = 3;
  const std::size_t widest = view.along_k ? group_size : 32 * view.width;
  const bool must_split = gemm.k > batches_worth_a_launch * widest * view.batch;
  const std::size_t most_depth_items = must_split && !view.along_k ? 32 : widest;
  while (groups() < enough_groups && depth_items < most_depth_items && batches() > 1)
    depth_items *= 2;
  const std::size_t parts =
      must_split ? std::clamp<std::size_t>(enough_groups / groups(), 1, batches()) : 1;

  const Defines defines{{"A_IS_THIN", view.a_is_thin},
                        {"THIN", view.thin},
                        {"LINE_ITEMS", group_size / depth_items},
                        {"DEPTH_ITEMS", depth_items},
                        {"ITEM_LINES", view.item_lines},
                        {"LONG_WIDTH", view.width},
                        {"BATCH", view.batch}};
  Prepared prepared = split_k(
      gemm, device, operands, device.compile(portable_source("thin", gemm, defines)),
      Grid::linear(groups(), group_size), ceil_div(batches(), parts) * depth_items * view.batch);
  prepared.configuration.insert(0, fmt::format("thin, K shared by {}", depth_items));
  return prepared;
}

}  // namespace ladder::gemm
