#include "kernels/gemm/checksums.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <span>

namespace ladder::gemm {
namespace {

using Vector = std::vector<std::uint64_t>;

std::uint64_t whole(auto value) { return static_cast<std::int64_t>(value); }

// `matrix` has `rows` rows, and is stored transposed if that is set.
template <class Real>
Vector multiply(std::span<const Real> matrix, std::size_t rows, bool transposed, const Vector& x) {
  Vector product(rows);
  const bool is_large = matrix.size() > parallel_threshold;
  if (!transposed) {
#pragma omp parallel for if (is_large)
    for (std::size_t row = 0; row < rows; ++row) {
      std::uint64_t sum = 0;
      for (std::size_t i = 0; i < x.size(); ++i) sum += whole(matrix[row * x.size() + i]) * x[i];
      product[row] = sum;
    }
    return product;
  }
  constexpr std::size_t band = 64;
#pragma omp parallel for if (is_large)
  for (std::size_t top = 0; top < rows; top += band) {
    std::array<std::uint64_t, band> sums{};
    const std::size_t height = std::min(band, rows - top);
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t row = 0; row < height; ++row) {
        sums[row] += whole(matrix[i * rows + top + row]) * x[i];
      }
    }
    std::copy_n(sums.begin(), height, &product[top]);
  }
  return product;
}

template <class Real>
bool has_sum(std::span<const Real> row, const Vector& weights, std::uint64_t expected) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!(std::abs(row[i]) <= Real{0x1p24})) return false;
    const auto value = static_cast<std::int64_t>(row[i]);
    if (static_cast<Real>(value) != row[i]) return false;
    sum += whole(value) * weights[i];
  }
  return sum == expected;
}

}  // namespace

Checksums::Checksums(const Gemm& gemm, const Matrices& matrices)
    : precision_(gemm.precision), weights_(gemm.n) {
  std::mt19937_64 random(gemm.n);
  for (std::uint64_t& weight : weights_) weight = random() | 1U;
  with_real(precision_, [&]<class Real>() {
    const auto times = [](const HostArray& matrix, std::size_t rows, bool transposed,
                          const Vector& x) {
      return multiply(matrix.as<const Real>(), rows, transposed, x);
    };
    sums_ =
        times(matrices.a, gemm.m, gemm.trans_a, times(matrices.b, gemm.k, gemm.trans_b, weights_));
    const Vector old = gemm.beta != 0 ? times(matrices.c, gemm.m, false, weights_) : Vector(gemm.m);
    const std::uint64_t bias = gemm.bias ? times(matrices.bias, 1, false, weights_)[0] : 0;
    const std::uint64_t alpha = gemm.k > 0 ? whole(gemm.alpha) : 0;
    for (std::size_t row = 0; row < gemm.m; ++row) {
      sums_[row] = alpha * sums_[row] + whole(gemm.beta) * old[row] + bias;
    }
  });
}

bool Checksums::match(const HostArray& c) const {
  return with_real(precision_, [&]<class Real>() {
    const auto found = c.as<const Real>();
    const std::size_t n = weights_.size();
    bool all = true;
#pragma omp parallel for reduction(&& : all) if (found.size() > parallel_threshold)
    for (std::size_t row = 0; row < sums_.size(); ++row) {
      all = all && has_sum(found.subspan(row * n, n), weights_, sums_[row]);
    }
    return all;
  });
}

}  // namespace ladder::gemm
