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

#include "kernels/gemm/cpu/lookahead.hpp"
#include "kernels/gemm/cpu/pack-inl.hpp"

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

// Reads and writes all of a vector's lanes.
template <class D>
struct Whole {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const { return hn::LoadU(D(), from); }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const { hn::StoreU(value, D(), to); }
};

// Reads and writes only the first few.
template <class D>
struct Masked {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const {
    return hn::MaskedLoad(mask, D(), from);
  }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const {
    hn::BlendedStore(value, mask, D(), to);
  }

  hn::Mask<D> mask;
};

// Product::finish(), a vector at a time.
template <class T>
struct Finish {
  template <class D, template <class> class Access>
  HWY_INLINE void operator()(Access<D> access, hn::Vec<D> sum, std::size_t row,
                             std::size_t column) const {
    T* const to = c + row * stride + column;
    auto start = bias == nullptr ? hn::Zero(D()) : access.load(bias + column);
    if (reads_c) start = hn::MulAdd(hn::Set(D(), beta), access.load(to), start);
    access.store(hn::MulAdd(hn::Set(D(), alpha), sum, start), to);
  }

  // Without masks, columns that are no whole number of vectors take ever narrower ones.
  template <std::size_t Lanes>
  HWY_INLINE void narrowing(const T* sums, std::size_t width, std::size_t rows,
                            Range columns) const {
    const Whole<hn::CappedTag<T, Lanes>> whole;
    std::size_t done = 0;
    for (; done + Lanes <= columns.size; done += Lanes) {
      for (std::size_t i = 0; i < rows; ++i) {
        (*this)(whole, whole.load(sums + i * width + done), i, columns.first + done);
      }
    }
    if constexpr (Lanes > 1) {
      narrowing<Lanes / 2>(sums + done, width, rows, {columns.first + done, columns.size - done});
    }
  }

  T* c;
  std::size_t stride;
  const T* bias;
  T alpha;
  T beta;
  bool reads_c = beta != 0;
};

template <class T>
HWY_NOINLINE void finish_edge(const Finish<T> finish, const T* sums, std::size_t rows,
                              Range columns) {
  finish.template narrowing<lanes<T>>(sums, round_up(columns.size, lanes<T>), rows, columns);
}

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
    const std::size_t stretch = lookahead.is_done() ? rows.columns : terms_per_step;
    for (std::size_t left = rows.columns; left > 0;) {
      lookahead.step();
      std::size_t terms = std::min(stretch, left);
      left -= terms;
      do {
        add_term(a, rows.row_stride, b);
        a += rows.column_stride;
        b += b_stride;
      } while (--terms > 0);
    }
  }

  // Each case is spelled out, so that the compiler tests for it once and not for every vector.
  HWY_INLINE void store(const Finish<T>& to, std::size_t left) const {
    if (to.bias != nullptr) return store_each(to, left);
    if (to.reads_c) return store_each({to.c, to.stride, nullptr, to.alpha, to.beta, true}, left);
    store_each({to.c, to.stride, nullptr, to.alpha, 0, false}, left);
  }

  HWY_INLINE void spill(T* to) const {
#pragma GCC unroll 32
    for (std::size_t s = 0; s < Rows * Vectors; ++s) hn::Store(sums_[s], D(), to + s * lanes<T>);
  }

 private:
  HWY_INLINE void add_term(const T* a, std::size_t a_stride, const T* b) {
    hn::Vec<D> row[Vectors];
#pragma GCC unroll 32
    for (std::size_t v = 0; v + 1 < Vectors; ++v) row[v] = hn::LoadU(D(), b + v * lanes<T>);
    row[Vectors - 1] = last_.load(b + (Vectors - 1) * lanes<T>);
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Rows; ++i) {
      const auto factor = hn::Set(D(), a[i * a_stride]);
#pragma GCC unroll 32
      for (std::size_t v = 0; v < Vectors; ++v) {
        sums_[i * Vectors + v] = hn::MulAdd(factor, row[v], sums_[i * Vectors + v]);
      }
    }
  }

  HWY_INLINE void store_each(const Finish<T> finish, std::size_t left) const {
#pragma GCC unroll 32
    for (std::size_t s = 0; s < Rows * Vectors; ++s) {
      const std::size_t column = left + s % Vectors * lanes<T>;
      if (s % Vectors + 1 < Vectors) {
        finish(Whole<D>(), sums_[s], s / Vectors, column);
      } else {
        finish(last_, sums_[s], s / Vectors, column);
      }
    }
  }

  Last<D> last_;
  hn::Vec<D> sums_[Rows * Vectors];
};

// The tiles of `block` that lie in Rows rows from `top`, under the given panels.
template <class T, std::size_t Rows, std::size_t Vectors>
void multiply_strip(const Product<T>& block, std::size_t top, const Panels<T>& panels,
                    Lookahead& lookahead) {
  constexpr std::size_t width = Vectors * lanes<T>;
  const Matrix<const T> a{block.a.at(top, 0), Rows, block.k(), block.a.row_stride,
                          block.a.column_stride};
  const Finish<T> finish{block.c.at(top, 0), block.c.row_stride, block.bias.data, block.alpha,
                         block.beta};
  const std::size_t end = panels.columns.first + panels.columns.size;

  if constexpr (has_masks) {
    if (panels.columns.size < width) {
      const auto mask = hn::FirstN(hn::ScalableTag<T>(), panels.columns.size % lanes<T>);
      Tile<T, Rows, Vectors, Masked> tile({mask});
      tile.add_product(a, panels.data, panels.row_stride, lookahead);
      return tile.store(finish, panels.columns.first);
    }
  }

  const T* panel = panels.data;
  for (std::size_t left = panels.columns.first; left < end;
       left += width, panel += panels.panel_stride) {
    for (std::size_t i = 0; a.columns >= 2 * terms_per_step && i < Rows; ++i) {
      for (std::size_t j = 0; j < width; j += cache_line_bytes / sizeof(T)) {
        __builtin_prefetch(finish.c + i * finish.stride + left + j, 1);
      }
    }
    Tile<T, Rows, Vectors, Whole> tile({});
    tile.add_product(a, panel, panels.row_stride, lookahead);
    if (has_masks || left + width <= end) {
      tile.store(finish, left);
    } else {
      HWY_ALIGN T sums[Rows * width];
      tile.spill(sums);
      finish_edge(finish, sums, Rows, {left, end - left});
    }
  }
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
