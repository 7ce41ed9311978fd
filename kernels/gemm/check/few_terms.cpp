#include "kernels/gemm/check/few_terms.hpp"

#include <algorithm>
#include <cmath>

#include "common/bulk_memory.hpp"
#include "kernels/gemm/check/float64.hpp"
#include "kernels/inputs.hpp"

namespace ladder::gemm {
namespace {

constexpr std::size_t most_terms = 8;
// Of the rows of A, and the columns of B.
constexpr std::size_t first_tiny = 1;
constexpr std::size_t tiny_period = 5;

// Many terms show how sums are kept, and few how factors are. Each lies in its own stretch of K.
class Terms {
 public:
  Terms(std::size_t rows, std::size_t k)
      : k_(k),
        shares_(random_array(Precision::f32, rows * most_terms, Distribution::positive, 5)) {}

  std::vector<std::size_t> places(std::size_t row) const {
    std::vector<std::size_t> all(count(row));
    for (std::size_t term = 0; term < all.size(); ++term) all[term] = place(row, term);
    return all;
  }

 private:
  std::size_t count(std::size_t row) const { return std::min(most_terms - row % most_terms, k_); }

  std::size_t place(std::size_t row, std::size_t term) const {
    const std::size_t first = k_ * term / count(row);
    const std::size_t length = k_ * (term + 1) / count(row) - first;
    // Kernels treat the ends of K apart, so every third row has a term near each.
    if (row % 3 == 0) {
      const std::size_t inset = row / 3 % length;
      if (term + 1 == count(row)) return first + length - 1 - inset;
      if (term == 0) return first + inset;
    }
    const double share = shares_.as<float>()[row * most_terms + term];
    return first + static_cast<std::size_t>(share * static_cast<double>(length));
  }

  std::size_t k_;
  HostArray shares_;
};

// Of a row of A or a column of B. Results would underflow in float16, or with a tiny alpha, whose
// twin has 1.
double scale_of(const Descriptor& gemm, std::size_t line) {
  const bool has_room = gemm.precision != Precision::f16 && std::abs(gemm.alpha) >= 0x1p-20;
  return has_room && line % tiny_period == first_tiny ? 0x1p-20 : 1;
}

template <class Real>
void scale_columns(const HostArray& b, const Layout& layout, const Descriptor& gemm) {
#pragma omp parallel for if (layout.elements() > parallel_threshold)
  for (std::size_t row = 0; row < layout.count * layout.rows; ++row) {
    for (std::size_t column = first_tiny; column < layout.columns; column += tiny_period) {
      Real& value = b.as<Real>()[layout.index(row / layout.rows, row % layout.rows, column)];
      value = static_cast<Real>(scale_of(gemm, column) * value);
    }
  }
}

template <class Real>
HostArray sparse_a(const Layout& layout, const Descriptor& gemm, const Terms& terms) {
  const std::size_t rows = layout.count * layout.rows;
  const HostArray values =
      random_significands(gemm.precision, rows * most_terms, 1, seed_of(Role::a));
  HostArray a(layout.elements() * sizeof(Real));
  fill_in_parallel(a.as(), std::byte{0});
#pragma omp parallel for if (layout.elements() > parallel_threshold)
  for (std::size_t row = 0; row < rows; ++row) {
    const Real* value = &values.as<Real>()[row * most_terms];
    const double scale = scale_of(gemm, row);
    for (const std::size_t place : terms.places(row)) {
      a.as<Real>()[layout.index(row / layout.rows, row % layout.rows, place)] =
          static_cast<Real>(scale * *value++);
    }
  }
  return a;
}

}  // namespace

FewTerms::FewTerms(const Descriptor& gemm) {
  const std::size_t count = gemm.a().count;
  const Terms terms(count * gemm.m, gemm.k);
  matrices = make_matrices(gemm, [&](Role role, const Layout& layout) {
    if (role == Role::a) {
      return with_element(gemm.precision,
                          [&]<class Real>() { return sparse_a<Real>(layout, gemm, terms); });
    }
    const double sign = role == Role::b ? gemm.alpha : role == Role::c ? gemm.beta : 1;
    HostArray values = random_significands(gemm.precision, layout.elements(), sign, seed_of(role));
    if (role == Role::b)
      with_element(gemm.precision,
                   [&]<class Real>() { scale_columns<Real>(values, layout, gemm); });
    return values;
  });
  product = term_by_term(gemm, matrices, [&](std::size_t matrix, std::size_t row) {
    return terms.places(matrix % count * gemm.m + row);
  });
}

}  // namespace ladder::gemm
