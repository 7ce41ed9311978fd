// When C is narrower than a vector, run the vectors along K instead: each element of C is a dot
// product, and A streams from memory once.
#if defined(LADDER_GEMM_DOTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_GEMM_DOTS_INL
#undef LADDER_GEMM_DOTS_INL
#else
#define LADDER_GEMM_DOTS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "kernels/gemm/cpu/lookahead.hpp"
#include "kernels/gemm/cpu/pack-inl.hpp"
#include "kernels/gemm/cpu/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

constexpr std::size_t most_dots = sum_registers / 2;

template <class T, std::size_t Columns>
struct Dots {
  using D = hn::ScalableTag<T>;
  static constexpr std::size_t rows =
      std::min<std::size_t>(Columns == 1 ? 8 : 4, sum_registers / Columns);

  // Rows past the bottom of A repeat its last one, and are not stored.
  HWY_INLINE Dots(const Product<T>& product, std::size_t top) : b(product.b) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < rows; ++i)
      a[i] = product.a.at(std::min(top + i, product.m() - 1), 0);
#pragma GCC unroll 32
    for (std::size_t s = 0; s < rows * Columns; ++s) sums[s] = hn::Zero(D());
  }

  // With Masked, the first `skipped` lanes add nothing.
  template <bool Masked>
  HWY_INLINE void add_terms(std::size_t first, std::size_t skipped = 0) {
    hn::Vec<D> left[rows];
#pragma GCC unroll 32
    for (std::size_t i = 0; i < rows; ++i) left[i] = load<Masked>(a[i] + first, skipped);
#pragma GCC unroll 32
    for (std::size_t j = 0; j < Columns; ++j) {
      const auto right = load<Masked>(b.data + j * b.column_stride + first, skipped);
#pragma GCC unroll 32
      for (std::size_t i = 0; i < rows; ++i) {
        sums[i * Columns + j] = hn::MulAdd(left[i], right, sums[i * Columns + j]);
      }
    }
  }

  template <bool Masked>
  static HWY_INLINE hn::Vec<D> load(const T* from, std::size_t skipped) {
    const auto all = hn::LoadU(D(), from);
    return Masked ? hn::IfThenZeroElse(hn::FirstN(D(), skipped), all) : all;
  }

  // Adds up the lanes of a square's worth of sums together, which takes fewer shuffles.
  HWY_INLINE void spill(T* to) const {
    constexpr std::size_t side = square_side<T>;
#pragma GCC unroll 32
    for (std::size_t s = 0; s < rows * Columns; s += side) {
      hn::Vec<D> squares[side];
      for (std::size_t i = 0; i < side; ++i) squares[i] = sums[std::min(s + i, rows * Columns - 1)];
      transpose_squares(D(), squares);
      for (std::size_t i = 1; i < side; ++i) squares[0] = hn::Add(squares[0], squares[i]);
      hn::StoreU(add_squares<D>(squares[0]), Square<T>(), to + s);
    }
  }

  template <class Wide>
  static HWY_INLINE hn::Vec<Square<T>> add_squares(hn::Vec<Wide> wide) {
    if constexpr (hn::MaxLanes(Wide()) == square_side<T>) {
      return wide;
    } else {
      const hn::Half<Wide> half;
      return add_squares<hn::Half<Wide>>(hn::Add(LowerHalf(half, wide), UpperHalf(half, wide)));
    }
  }

  const T* a[rows];
  Matrix<const T> b;
  hn::Vec<D> sums[rows * Columns];
};

template <class T, std::size_t Columns>
void multiply_columns(const Product<T> product, bool fetch_ahead) {
  constexpr std::size_t rows = Dots<T, Columns>::rows;
  constexpr std::size_t line = cache_line_bytes / sizeof(T);
  const std::size_t k = product.k();
  for (std::size_t top = 0; top < product.m(); top += rows) {
    Dots<T, Columns> dots(product, top);
    std::size_t term = 0;
    const std::size_t ahead = rows * product.a.row_stride;
    for (; fetch_ahead && top + 2 * rows <= product.m() && term + line <= k; term += line) {
      for (std::size_t i = 0; i < rows; ++i) __builtin_prefetch(dots.a[i] + term + ahead, 0, 2);
      for (std::size_t j = 0; j < line; j += lanes<T>) dots.template add_terms<false>(term + j);
    }
    for (; term + lanes<T> <= k; term += lanes<T>) dots.template add_terms<false>(term);
    if (term < k) dots.template add_terms<true>(k - lanes<T>, term + lanes<T> - k);

    T sums[round_up(rows * Columns, square_side<T>)];
    dots.spill(sums);
    for (std::size_t i = 0; i < std::min(rows, product.m() - top); ++i) {
      for (std::size_t j = 0; j < Columns; ++j) product.finish(top + i, j, sums[i * Columns + j]);
    }
  }
}

template <class T, std::size_t... Index>
constexpr auto dots_table(std::index_sequence<Index...> /*indices*/) {
  return std::array{&multiply_columns<T, Index + 1>...};
}

template <class T>
void multiply_by_dots(const Product<T>& product, const Blocks& blocks, Scratch<T> scratch) {
  static constexpr auto kernels = dots_table<T>(std::make_index_sequence<most_dots>());
  const std::size_t count = ceil_div(product.k(), blocks.depth);
  for (std::size_t index = 0; index < count; ++index) {
    Product<T> block = product.terms(share(index, count, product.k(), lanes<T>));
    if (blocks.pack_b) {
      block.b = gather_rows(block.b.transposed(), scratch.b, padded(block.k())).transposed();
    }
    kernels[block.n() - 1](block, blocks.fetch_ahead);
  }
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
