#include "kernels/expression/rows/hard_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "common/arithmetic.hpp"
#include "common/names.hpp"
#include "kernels/inputs.hpp"

namespace ladder::expression {
namespace {

enum class Hardship {
  whole,
  huge,
  offset,
  masked,
  sunken,
  void_row,
  nan,
  infinite,
  level,
  faint,
  few
};
constexpr std::array<std::string_view, 11> names(Hardship /*tag*/) {
  return {"small integers",
          "values that overflow exp",
          "a large mean and a small variance",
          "mostly -Inf",
          "large negative values",
          "all -Inf",
          "one NaN",
          "one +Inf",
          "equal values",
          "tiny values",
          "a few terms"};
}
constexpr std::size_t hardships = names(Hardship{}).size();

// Turns a row of values from -1 to 1 into a hard one. `mark` is the column that stands out.
template <class Real>
void harden(std::span<Real> row, Hardship hardship, std::size_t mark) {
  using Limits = std::numeric_limits<Real>;
  // Its square leaves no bits for a variance under 1.
  constexpr auto mean = static_cast<Real>(1U << (Limits::digits / 2));
  const auto columns = static_cast<Real>(row.size());
  const auto change = [&](auto function) { std::ranges::transform(row, row.begin(), function); };
  switch (hardship) {
    case Hardship::whole:  // few enough that float32 sums them exactly
      change([share = std::min<Real>(0x1p22F / columns, 1)](Real x) {
        return std::abs(x) < share ? std::round(2 * x / share) : 0;
      });
      row[mark] = 3;
      return;
    case Hardship::huge:
      return change([](Real x) { return x * Limits::max_exponent; });
    case Hardship::offset:  // whole, so that the mean's bound is tight
      return change([](Real x) { return std::round(x * 1.5F) + mean; });
    case Hardship::masked:
      change([&](Real x) { return std::abs(x) * columns < 4 ? x : -Limits::infinity(); });
      row[mark] = 1;
      return;
    case Hardship::sunken:
      return change([](Real x) { return x - 2 * Limits::max_exponent; });
    case Hardship::void_row:
      return change([](Real /*x*/) { return -Limits::infinity(); });
    case Hardship::nan:
      row[mark] = Limits::quiet_NaN();
      return;
    case Hardship::infinite:
      row[mark] = Limits::infinity();
      return;
    case Hardship::level:
      return change([](Real /*x*/) { return Real{2}; });
    case Hardship::faint:
      return change([](Real x) { return x / 1024; });
    case Hardship::few:  // with full significands, and so few roundings that a lost bit shows
      change(
          [&](Real x) { return std::abs(x) * columns < 4 ? (std::abs(x) * columns + 4) / 7 : 0; });
      row[mark] = std::numbers::sqrt2_v<Real>;
      return;
  }
}

// The last column and the first by turns, then anywhere.
std::size_t marked_column(std::size_t row, std::size_t columns) {
  const std::size_t turn = row / hardships;
  if (turn >= 2) return turn * 2'654'435'761U % columns;
  return row % 2 == 0 ? columns - 1 : 0;
}

}  // namespace

std::size_t hard_trials(const Job& job) {
  // Each is a copy of the inputs, so a very long row meets only the first few kinds.
  const std::size_t affordable = std::max<std::size_t>(3, (1U << 24) / (job.rows * job.columns));
  return std::min(ceil_div(hardships, job.rows), affordable);
}

HardRows hard_rows(const Job& job, std::size_t trial, const std::vector<HostArray>& ordinary) {
  // An odd period brings each kind to every alignment, and to every place in a work-group.
  const std::size_t turns = std::clamp<std::size_t>((1U << 15) / job.columns, 1, 31) | 1U;
  const std::size_t period = std::min(job.rows, turns * hardships);
  const auto hardship = [first = trial * job.rows](std::size_t row) {
    return static_cast<Hardship>((first + row) % hardships);
  };
  HardRows hard{.name = trial == 0 ? "hard rows" : fmt::format("hard rows, set {}", trial + 1),
                .inputs = ordinary,
                .period = period,
                .describe = [=](std::size_t row) { return std::string(name_of(hardship(row))); }};
  for (std::size_t array = 0; array < ordinary.size(); ++array) {
    if (job.extents[array] != Extent::matrix) continue;
    const HostArray distinct = random_matrix(job.precision, {period, job.columns},
                                             Distribution::uniform, ordinary.size() + array);
    hard.inputs[array] = period == job.rows ? distinct : HostArray(ordinary[array].bytes());
    with_real(job.precision, [&]<class Real>() {
      const auto row_of = [&](const HostArray& matrix, std::size_t row) {
        return matrix.as<Real>().subspan(row * job.columns, job.columns);
      };
      for (std::size_t row = 0; row < period; ++row)
        harden(row_of(distinct, row), hardship(row), marked_column(row, job.columns));
      if (period == job.rows) return;
#pragma omp parallel for if (job.rows * job.columns > parallel_threshold)
      for (std::size_t row = 0; row < job.rows; ++row)
        std::ranges::copy(row_of(distinct, row % period), row_of(hard.inputs[array], row).begin());
    });
  }
  return hard;
}

}  // namespace ladder::expression
