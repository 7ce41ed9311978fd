#include "kernels/expression/rows/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace ladder::expression {
namespace {

// A sum may lose a rounding, of the size of all its terms together, for each addition: so any order
// passes. Past this many, it must be taken in blocks, or the bound would hide real faults.
constexpr std::size_t most_roundings = 1024;

template <class Real>
Estimate sum_of(std::span<const Estimate> terms) {
  using Limits = std::numeric_limits<Real>;
  long double sum = 0;
  double special = 0;  // the sum of the terms that are not finite
  double size = 0;
  double radius = 0;
  std::size_t nonzero = 0;
  bool is_whole = true;
  for (const Estimate term : terms) {
    if (!std::isfinite(term.value)) {
      special += term.value;
      continue;
    }
    sum += term.value;
    size += std::abs(term.value);
    radius += term.radius;
    nonzero += term.value != 0 || term.radius != 0 ? 1 : 0;
    is_whole = is_whole && term.value == std::floor(term.value);
  }
  if (std::isnan(special)) return {special};
  if (!(size + radius <= Limits::max() / 2)) return Estimate::unknown();
  if (special != 0) return {special};
  const auto value = static_cast<double>(sum);
  // Negative zeros add up to one, unless the sum starts from a positive zero.
  if (nonzero == 0 &&
      std::ranges::all_of(terms, [](Estimate term) { return std::signbit(term.value); }))
    return {value, std::numeric_limits<double>::min()};
  if (radius == 0 && is_whole && size <= 2 / Limits::epsilon()) return {value};
  const auto roundings = static_cast<double>(std::min(nonzero - 1, most_roundings));
  // The reference rounds too, and a device may flush subnormals.
  constexpr double unit = (Limits::epsilon() + std::numeric_limits<double>::epsilon()) / 2;
  return {value, radius + roundings * unit * (size + radius) +
                     static_cast<double>(nonzero) * Limits::min()};
}

// The greatest of the terms if `sign` is 1, and the least if it is -1.
Estimate extreme_of(std::span<const Estimate> terms, double sign) {
  double value = -Estimate::unbounded;
  double highest = value;
  double lowest = value;
  bool is_unknown = false;
  for (const Estimate term : terms) {
    if (std::isnan(term.value)) return {term.value};
    is_unknown = is_unknown || term.is_unknown();
    value = std::max(value, sign * term.value);
    highest = std::max(highest, sign * term.value + term.radius);
    lowest = std::max(lowest, sign * term.value - term.radius);
  }
  if (is_unknown) return Estimate::unknown();
  if (std::isinf(value)) return {sign * value};
  // Of zeros with both signs, either may come out.
  const bool is_either_zero =
      value == 0 && std::ranges::any_of(terms, [&](Estimate term) {
        return term.value == 0 && bounds::distance(term.value, sign * value) > 0;
      });
  return {sign * value, std::max({highest - value, value - lowest,
                                  is_either_zero ? std::numeric_limits<double>::min() : 0})};
}

template <class Real>
void reduce_rows(Reduction reduction, std::span<const Estimate> matrix,
                 std::span<Estimate> totals) {
  const std::size_t columns = matrix.size() / totals.size();
#pragma omp parallel for if (matrix.size() > parallel_threshold)
  for (std::size_t row = 0; row < totals.size(); ++row) {
    const auto terms = matrix.subspan(row * columns, columns);
    totals[row] = reduction == Reduction::sum
                      ? sum_of<Real>(terms)
                      : extreme_of(terms, reduction == Reduction::amax ? 1 : -1);
  }
}

template <class Real>
HostArray estimate_rows(const Job& job, const std::vector<HostArray>& inputs) {
  const Stages stages(job);
  std::vector by_row(stages.folds.size() + stages.statistics.size(),
                     std::vector<Estimate>(job.rows));
  const auto estimate_over = [&](const Program& program, std::size_t width,
                                 std::span<Estimate> estimates) {
    const auto load = [&](std::size_t array, std::size_t first, std::span<Estimate> values) {
      std::size_t row = first / width;
      std::size_t column = first % width;
      for (Estimate& value : values) {
        if (array >= inputs.size()) {
          value = by_row[array - inputs.size()][row];
        } else {
          const std::size_t start = varies_by_row(job.extents[array]) ? row * width : 0;
          value = {inputs[array].as<Real>()[start + column]};
        }
        if (++column < width) continue;
        column = 0;
        ++row;
      }
    };
    estimate_all(program, job.precision, load, estimates);
  };

  const HostArray matrix(Reference::bytes(job.elements(Extent::matrix)));
  for (std::size_t pass = 0; pass < stages.passes; ++pass) {
    auto totals = by_row.begin();
    for (const Fold& fold : stages.folds) {
      if (fold.pass == pass) {
        estimate_over(fold.term, job.columns, matrix.as<Estimate>());
        reduce_rows<Real>(fold.reduction, matrix.as<Estimate>(), *totals);
      }
      ++totals;
    }
    for (const Statistic& statistic : stages.statistics) {
      if (statistic.pass == pass) estimate_over(statistic.program, 1, *totals);
      ++totals;
    }
  }
  const Extent extent = job.output_extent();
  HostArray result = extent == Extent::matrix ? matrix : HostArray(Reference::bytes(job.rows));
  estimate_over(stages.result, job.width(extent), result.as<Estimate>());
  return result;
}

}  // namespace

Reference row_reference(const Job& job, const std::vector<HostArray>& inputs,
                        const std::function<std::string(std::size_t row)>& describe) {
  const auto name = [describe, extent = job.output_extent(),
                     width = job.width(job.output_extent())](std::size_t index) {
    return fmt::format("row {}{}{}", index / width,
                       describe ? fmt::format(" ({})", describe(index / width)) : "",
                       extent == Extent::matrix ? fmt::format(", column {}", index % width) : "");
  };
  return {job.precision,
          with_real(job.precision, [&]<class Real>() { return estimate_rows<Real>(job, inputs); }),
          name};
}

}  // namespace ladder::expression
