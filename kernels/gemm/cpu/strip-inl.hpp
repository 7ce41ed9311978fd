// The micro-kernel: hold a tile of C in vector registers, and at each step add to it a column of A
// times a row of B. A strip is a row of such tiles.
#if defined(LADDER_GEMM_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_GEMM_STRIP_INL
#undef LADDER_GEMM_STRIP_INL
#else
#define LADDER_GEMM_STRIP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "kernels/gemm/cpu/finish-inl.hpp"
#include "kernels/gemm/cpu/lookahead.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

constexpr std::size_t terms_per_step = 16;  // of the lookahead
// Whether a vector may hang over the end of a row, with its spare lanes masked off.
constexpr bool has_masks = HWY_MEM_OPS_MIGHT_FAULT == 0;

// Adjacent columns of B, a tile wide each, packed or not.
template <class T>
struct Panels {
  const T* data = nullptr;
  std::size_t row_stride = 0;
  std::size_t panel_stride = 0;
  Range columns;
};

// `Last` is how each row's last vector is read and written.
template <class T, std::size_t Rows, std::size_t Vectors, template <class> class Last>
class Tile {
 public:
  using D = hn::ScalableTag<T>;

  HWY_INLINE explicit Tile(Last<D> last) : last_(last) {
#pragma GCC unroll 32
    for (std::size_t s = 0; s < Rows * Vectors; ++s) sums_[s] = hn::Zero(D());
  }

  HWY_INLINE void add_product(const Matrix<const T>& rows, const T* b, std::size_t b_stride,
                              Lookahead& lookahead) {
    const T* a = rows.data;
    // One loop, not unrolled: given several, GCC moves sums out of registers between them.
    const T* const end = a + rows.columns * rows.column_stride;
    do {
      const T* pause = end;
      if (HWY_UNLIKELY(!lookahead.is_done())) {
        lookahead.step();
        pause = std::min(end, a + terms_per_step * rows.column_stride);
      }
      do {
        add_term(a, rows.row_stride, b);
        a += rows.column_stride;
        b += b_stride;
      } while (a != pause);
    } while (a != end);
  }

  HWY_INLINE void store(const Finish<T>& finish, std::size_t top, std::size_t left) {
    finish.template block<Rows, Vectors>(sums_, last_, top, left);
  }

 private:
  HWY_INLINE void add_term(const T* a, std::size_t a_stride, const T* b) {
    hn::Vec<D> row[Vectors];
#pragma GCC unroll 32
    for (std::size_t v = 0; v + 1 < Vectors; ++v) row[v] = hn::LoadU(D(), b + v * lanes<T>);
    const T* const end = b + (Vectors - 1) * lanes<T>;
    row[Vectors - 1] = has_masks ? last_.load(end) : hn::LoadU(D(), end);  // or B was padded
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Rows; ++i) {
      const auto factor = hn::Set(D(), a[i * a_stride]);
#pragma GCC unroll 32
      for (std::size_t v = 0; v < Vectors; ++v) {
        sums_[i * Vectors + v] = hn::MulAdd(factor, row[v], sums_[i * Vectors + v]);
      }
    }
  }

  Last<D> last_;
  hn::Vec<D> sums_[Rows * Vectors];
};

template <class T, std::size_t Rows, std::size_t Vectors, template <class> class Last>
HWY_INLINE void multiply_tiles(const Product<T>& block, Range rows, const Panels<T> panels,
                               Last<hn::ScalableTag<T>> last, Lookahead& lookahead) {
  constexpr std::size_t width = Vectors * lanes<T>;
  const Finish<T> finish(block);
  const std::size_t end = panels.columns.first + panels.columns.size;
  for (std::size_t top = rows.first; top < rows.first + rows.size; top += Rows) {
    const Matrix<const T> a{block.a.at(top, 0), Rows, block.k(), block.a.row_stride,
                            block.a.column_stride};
    const T* panel = panels.data;
    for (std::size_t left = panels.columns.first; left < end;
         left += width, panel += panels.panel_stride) {
      if (a.columns >= 2 * terms_per_step) finish.template prefetch<Rows, width>(top, left);
      Tile<T, Rows, Vectors, Last> tile(last);
      tile.add_product(a, panel, panels.row_stride, lookahead);
      tile.store(finish, top, left);
    }
  }
}

// The tiles of `block` under the given panels, in `rows` that make whole strips.
template <class T, std::size_t Rows, std::size_t Vectors>
void multiply_strips(const Product<T>& block, Range rows, const Panels<T>& panels,
                     Lookahead& lookahead) {
  const std::size_t rest = panels.columns.size % lanes<T>;
  if (rest == 0) {
    multiply_tiles<T, Rows, Vectors, Whole>(block, rows, panels, {}, lookahead);
  } else if constexpr (has_masks) {
    multiply_tiles<T, Rows, Vectors, Masked>(block, rows, panels, {rest}, lookahead);
  } else {
    multiply_tiles<T, Rows, Vectors, Pieces>(block, rows, panels, {rest}, lookahead);
  }
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
