#include "kernels/gemm/cpu/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/arithmetic.hpp"
#include "kernels/gemm/cpu/blocks.hpp"

namespace ladder::gemm::cpu {
namespace {

// Costs in cycles. They only have to rank plans, so one set serves every CPU.
constexpr double per_fma = 0.5;
constexpr double per_fma_in_dots = 0.65;  // they load more for each
constexpr double fma_latency = 4;
constexpr double per_tile = 20;
constexpr double per_byte_touched = 0.05;
constexpr double per_byte_copied = 0.04;
constexpr double per_byte_transposed = 0.15;
constexpr double per_staged_sum = 2;
constexpr double per_dot = 5;            // to add up its lanes and store it
constexpr double per_shared_line = 100;  // where two threads meet in a row of C
constexpr double per_wait = 2000;
constexpr double per_waiting_thread = 600;

constexpr std::size_t least_depth_part = 128;

double cost(std::size_t count, double cycles) { return static_cast<double>(count) * cycles; }

double dot_cycles(const Layout& part, const Blocks& blocks, const Geometry& geometry) {
  const std::size_t dots = part.m * part.n;
  return cost(dots * ceil_div(part.k, geometry.lanes), per_fma_in_dots) + cost(dots, per_dot) +
         cost(blocks.pack_b ? part.k * part.n * part.element_bytes : 0, per_byte_transposed);
}

double tile_cycles(const Layout& part, const Blocks& blocks, const Geometry& geometry) {
  const std::size_t vectors = part.m * ceil_div(part.n, geometry.lanes);
  const std::size_t tiles =
      ceil_div(part.m, geometry.tile_rows) * ceil_div(part.n, geometry.tile_columns);
  const std::size_t a_bytes =
      part.m * part.k * part.element_bytes * ceil_div(part.n, blocks.columns);
  const std::size_t b_bytes = part.k * part.n * part.element_bytes;
  return std::max(cost(vectors * part.k, per_fma), cost(tiles * part.k, fma_latency)) +
         cost(tiles, per_tile) + cost(blocks.pack_a ? a_bytes : 0, per_byte_transposed) +
         cost(blocks.pack_b ? b_bytes : 0, part.b_along_k ? per_byte_transposed : per_byte_copied);
}

class Search {
 public:
  Search(const Geometry& geometry, std::size_t threads) : geometry_(geometry), threads_(threads) {}

  // `whole` is the product as the plan sees it, transposed or not.
  void try_splits(Plan plan, const Layout& whole) {
    const std::size_t most_columns =
        plan.method == Method::dots ? 1 : ceil_div(whole.n, geometry_.tile_columns);
    const std::size_t most_depths = std::max<std::size_t>(1, whole.k / least_depth_part);
    for (plan.row_parts = 1; plan.row_parts <= std::min(threads_, whole.m); ++plan.row_parts) {
      const std::size_t spare = threads_ / plan.row_parts;
      for (plan.column_parts = 1; plan.column_parts <= std::min(spare, most_columns);
           ++plan.column_parts) {
        const std::size_t depths = std::min(spare / plan.column_parts, most_depths);
        for (plan.depth_parts = 1; plan.depth_parts <= depths; ++plan.depth_parts)
          consider(plan, whole);
      }
    }
  }

  const Plan& best() const { return best_; }

 private:
  void consider(Plan plan, const Layout& whole) {
    Layout part = whole;  // the slowest thread's
    part.m = ceil_div(whole.m, plan.row_parts);
    part.n =
        std::min(whole.n, round_up(ceil_div(whole.n, plan.column_parts), geometry_.tile_columns));
    part.k = ceil_div(whole.k, plan.depth_parts);

    const bool dots = plan.method == Method::dots;
    // Tiles write along rows of C and of the bias. One column of C is also a row.
    const bool across_rows = !dots && plan.transposed && (whole.m > 1 || whole.bias);
    plan.staged = plan.depth_parts > 1 || across_rows;
    plan.blocks = dots ? dot_blocks(part, geometry_) : tile_blocks(part, whole, geometry_);

    const std::size_t touched = part.m * part.k + part.k * part.n + part.m * part.n;
    const std::size_t waits = plan.depth_parts > 1 ? 2 : plan.threads() > 1 ? 1 : 0;
    const double cycles =
        (dots ? dot_cycles : tile_cycles)(part, plan.blocks, geometry_) +
        cost(touched * part.element_bytes, per_byte_touched) +
        cost(plan.staged ? part.m * part.n : 0, per_staged_sum) +
        cost(plan.column_parts > 1 && !plan.staged ? part.m : 0, per_shared_line) +
        cost(waits, per_wait + cost(threads_, per_waiting_thread));
    if (cycles >= least_cycles_) return;
    least_cycles_ = cycles;
    best_ = plan;
  }

  Geometry geometry_;
  std::size_t threads_;
  Plan best_;
  double least_cycles_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Plan make_plan(const Layout& layout, const Geometry& geometry, std::size_t threads) {
  Search search(geometry, threads);
  for (const bool transposed : {false, true}) {
    Layout whole = layout;
    if (transposed) {
      std::swap(whole.m, whole.n);
      std::swap(whole.a_along_k, whole.b_along_k);
    }
    search.try_splits({.method = Method::tiles, .transposed = transposed}, whole);
    if (whole.a_along_k && whole.n <= geometry.most_dots && whole.k >= geometry.lanes) {
      search.try_splits({.method = Method::dots, .transposed = transposed}, whole);
    }
  }
  return search.best();
}

std::string describe(const Plan& plan, const Geometry& geometry) {
  const std::string kernel =
      plan.method == Method::dots
          ? "dots"
          : fmt::format("{}x{} tiles", geometry.tile_rows, geometry.tile_columns);
  return fmt::format("{} {}{}, threads {}x{}x{}", geometry.target, kernel,
                     plan.transposed ? " transposed" : "", plan.row_parts, plan.column_parts,
                     plan.depth_parts);
}

}  // namespace ladder::gemm::cpu
