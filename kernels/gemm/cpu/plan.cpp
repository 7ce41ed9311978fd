#include "kernels/gemm/cpu/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/arithmetic.hpp"
#include "kernels/gemm/cpu/blocks.hpp"
#include "kernels/gemm/cpu/cycles.hpp"

namespace ladder::gemm::cpu {
namespace {

constexpr std::size_t least_depth_part = 128;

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
    plan.blocks = (dots ? dot_blocks : tile_blocks)(part, whole, geometry_);
    // Threads side by side in a row of C take its cache lines from each other on every pass.
    const bool contended = plan.column_parts > 1 && part.k > plan.blocks.depth &&
                           part.m * part.n <= geometry_.block_size / 2;
    plan.staged = plan.depth_parts > 1 || across_rows || contended;

    const double cycles = count_cycles(plan, part, geometry_, threads_);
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
