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
#include <type_traits>

#include "kernels/gemm/cpu/epilogue-inl.hpp"
#include "kernels/gemm/cpu/lookahead.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

constexpr std::size_t tile_rows = 6;
constexpr std::size_t tallest_tile = 2 * tile_rows;  // narrower tiles have registers for more rows
constexpr std::size_t tile_vectors = sum_registers / tile_rows;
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
template <class T, std::size_t Rows, std::size_t Vectors, class Last>
class Tile {
 public:
  using D = hn::ScalableTag<T>;

  HWY_INLINE explicit Tile(Last last) : last_(last) {
#pragma GCC unroll 32
    for (std::size_t s = 0; s < Rows * Vectors; ++s) sums_[s] = hn::Zero(D());
  }

  HWY_INLINE void add_product(const Matrix<const T>& rows, const T* b, std::size_t b_stride,
                              Lookahead& lookahead) {
    const T* a = rows.data;
    const T* const end = a + rows.columns * rows.column_stride;
    std::size_t offsets[tile_rows + 1];
#pragma GCC unroll 32
    for (std::size_t i = 0; i < std::min(Rows, tile_rows + 1); ++i)
      offsets[i] = opaque_offset(i * rows.row_stride);
    // One loop, not unrolled: given several, GCC moves sums out of registers between them.
    do {
      const T* pause = end;
      if (HWY_UNLIKELY(!lookahead.is_done())) {
        lookahead.step();
        pause = std::min(end, a + terms_per_step * rows.column_stride);
      }
      do {
        add_term(a, offsets, b);
        a = opaque(a + rows.column_stride);
        b += b_stride;
      } while (a != pause);
    } while (a != end);
  }

  HWY_INLINE void store(const Epilogue<T>& epilogue, std::size_t top, std::size_t left) {
    epilogue.template block<Rows, Vectors>(D(), sums_, last_, top, left);
  }

 private:
  HWY_INLINE void add_term(const T* a, const std::size_t* offsets, const T* b) {
    // If B is not packed, this is the same row two tiles on. A tile that takes just one line from
    // each row gives the hardware nothing to follow.
    if constexpr (Vectors * lanes<T> * sizeof(T) == cache_line_bytes)
      __builtin_prefetch(b + 2 * Vectors * lanes<T>);
    hn::Vec<D> row[Vectors];
#pragma GCC unroll 32
    for (std::size_t v = 0; v + 1 < Vectors; ++v) row[v] = hn::LoadU(D(), b + v * lanes<T>);
    const T* const end = b + (Vectors - 1) * lanes<T>;
    constexpr bool is_padded = !has_masks && Vectors == 1;  // by pack_edge()
    row[Vectors - 1] = is_padded ? hn::LoadU(D(), end) : last_.load(end);
    if constexpr (Rows > 1) end_loads();
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Rows; ++i) {
      // From a second pointer, or the offsets would outnumber the registers.
      if (i == tile_rows) a = opaque(a + offsets[i]);
      const auto factor = hn::Set(D(), a[offsets[i % tile_rows]]);
#pragma GCC unroll 32
      for (std::size_t v = 0; v < Vectors; ++v) {
        sums_[i * Vectors + v] = hn::MulAdd(factor, row[v], sums_[i * Vectors + v]);
      }
    }
  }

  Last last_;
  hn::Vec<D> sums_[Rows * Vectors];
};

template <class T, std::size_t Rows, std::size_t Vectors, class Last>
HWY_INLINE void multiply_tiles(const Product<T>& block, Range rows, const Panels<T> panels,
                               std::size_t a_stride, Last last, Lookahead& lookahead) {
  constexpr std::size_t width = Vectors * lanes<T>;
  const Epilogue<T> epilogue(block);
  const std::size_t end = panels.columns.first + panels.columns.size;
  for (std::size_t top = rows.first; top < rows.first + rows.size; top += Rows) {
    const Matrix<const T> a{block.a.at(top, 0), Rows, block.k(), a_stride, block.a.column_stride};
    const T* panel = panels.data;
    for (std::size_t left = panels.columns.first; left < end;
         left += width, panel += panels.panel_stride) {
      if (a.columns >= 2 * terms_per_step) epilogue.template prefetch<Rows, width>(top, left);
      Tile<T, Rows, Vectors, Last> tile(last);
      tile.add_product(a, panel, panels.row_stride, lookahead);
      tile.store(epilogue, top, left);
    }
  }
}

template <class T, std::size_t Rows, std::size_t Vectors>
HWY_INLINE void multiply_strips(const Product<T>& block, Range rows, const Panels<T>& panels,
                                std::size_t a_stride, Lookahead& lookahead) {
  using D = hn::ScalableTag<T>;
  using Unmasked = std::conditional_t<(Vectors > 1), Overlapping<D>, Pieces<D>>;
  using Ragged = std::conditional_t<has_masks, Masked<D>, Unmasked>;
  const std::size_t rest = (panels.columns.size - 1) % lanes<T> + 1;
  // A ragged tile serves a whole vector too. Only where that is slow is another worth compiling.
  constexpr bool is_common = Rows == tile_rows && Vectors == tile_vectors;
  if constexpr (is_common || std::is_same_v<Ragged, Pieces<D>>) {
    if (rest == lanes<T>)
      return multiply_tiles<T, Rows, Vectors>(block, rows, panels, a_stride, Whole<D>(), lookahead);
  }
  multiply_tiles<T, Rows, Vectors>(block, rows, panels, a_stride, Ragged{rest}, lookahead);
}

// The tiles of `block` under the given panels, in `rows` that make whole strips.
template <class T, std::size_t Rows, std::size_t Vectors>
void strip_kernel(const Product<T>& block, Range rows, const Panels<T>& panels,
                  Lookahead& lookahead) {
  // A tile of one vector spends most of its instructions on A, and fewer if the stride is known.
  if constexpr (Rows == tallest_tile && Vectors == 1) {
    if (block.a.row_stride == 1)
      return multiply_strips<T, Rows, Vectors>(block, rows, panels, 1, lookahead);
  }
  multiply_strips<T, Rows, Vectors>(block, rows, panels, block.a.row_stride, lookahead);
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
