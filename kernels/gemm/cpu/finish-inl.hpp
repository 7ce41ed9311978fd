// From sums to C, a vector at a time: alpha, beta and the bias, and rows that end inside a vector.
#if defined(LADDER_GEMM_FINISH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_GEMM_FINISH_INL
#undef LADDER_GEMM_FINISH_INL
#else
#define LADDER_GEMM_FINISH_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "kernels/gemm/cpu/lookahead.hpp"
#include "kernels/gemm/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

// Hides a value from the optimiser. GCC would keep the address of each vector of a tile up to date
// on the stack, from tile to tile, which takes longer than a short sum.
template <class Value>
HWY_INLINE Value opaque(Value value) {
  asm volatile("" : "+r"(value));
  return value;
}

// Reads and writes all of a vector's lanes.
template <class D>
struct Whole {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const { return hn::LoadU(D(), from); }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const { hn::StoreU(value, D(), to); }
};

// Reads and writes only the first few, under a mask.
template <class D>
struct Masked {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const {
    return hn::MaskedLoad(hn::FirstN(D(), count), D(), from);
  }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const {
    hn::BlendedStore(value, hn::FirstN(D(), count), D(), to);
  }

  std::size_t count;
};

// The same without a mask: half a vector, a quarter and so on, as the bits of the count say.
template <class D>
struct Pieces {
  using Half = hn::Half<D>;
  static constexpr std::size_t half = hn::MaxLanes(D()) / 2;

  HWY_INLINE hn::Vec<D> load([[maybe_unused]] const hn::TFromD<D>* from) const {
    if constexpr (half == 0) {
      return hn::Zero(D());
    } else {
      const auto rest = Pieces<Half>{count}.load(from + (count & half));
      return (count & half) != 0 ? Combine(D(), rest, hn::LoadU(Half(), from))
                                 : ZeroExtendVector(D(), rest);
    }
  }
  HWY_INLINE void store([[maybe_unused]] hn::Vec<D> value,
                        [[maybe_unused]] hn::TFromD<D>* to) const {
    if constexpr (half > 0) {
      auto rest = LowerHalf(Half(), value);
      if ((count & half) != 0) {
        hn::StoreU(rest, Half(), to);
        rest = UpperHalf(Half(), value);
      }
      Pieces<Half>{count}.store(rest, to + (count & half));
    }
  }

  std::size_t count;
};

// Product::finish() for a block of vectors.
template <class T>
class Finish {
 public:
  HWY_INLINE explicit Finish(const Product<T>& product)
      : c_(product.c.data),
        stride_(product.c.row_stride),
        bias_(product.bias.data),
        alpha_(product.alpha),
        beta_(product.beta) {}

  template <std::size_t Rows, std::size_t Columns>
  HWY_INLINE void prefetch(std::size_t top, std::size_t left) const {
    const T* row = opaque(c_ + top * stride_ + left);
    for (std::size_t i = 0; i < Rows; ++i, row = opaque(row + stride_)) {
      for (std::size_t j = 0; j < Columns; j += cache_line_bytes / sizeof(T)) {
        __builtin_prefetch(row + j, 1);
      }
    }
  }

  // `last` is how each row's last vector is read and written. All of C is read before any is
  // written, since a load waits long for a store that it overlaps, even in lanes that are masked.
  template <std::size_t Rows, std::size_t Vectors, class D, template <class> class Last>
  HWY_INLINE void block(hn::Vec<D>* sums, Last<D> last, std::size_t top, std::size_t left) const {
    constexpr std::size_t step = hn::MaxLanes(D());
    T* row = opaque(c_ + top * stride_ + left);
#pragma GCC unroll 32
    for (std::size_t v = 0; v + 1 < Vectors; ++v) {
      scale<Rows, Vectors>(sums + v, Whole<D>(), row + v * step, left + v * step);
    }
    constexpr std::size_t end = (Vectors - 1) * step;
    scale<Rows, Vectors>(sums + Vectors - 1, last, row + end, left + end);
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Rows; ++i, row = opaque(row + stride_)) {
#pragma GCC unroll 32
      for (std::size_t v = 0; v + 1 < Vectors; ++v) {
        hn::StoreU(sums[i * Vectors + v], D(), row + v * step);
      }
      last.store(sums[i * Vectors + Vectors - 1], row + end);
    }
  }

 private:
  // One column of the block.
  template <std::size_t Rows, std::size_t Vectors, class D, template <class> class Access>
  HWY_INLINE void scale(hn::Vec<D>* sums, Access<D> access, const T* c, std::size_t column) const {
    const auto alpha = hn::Set(D(), alpha_);
    if (only_adds_) {
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Rows; ++i, c = opaque(c + stride_)) {
        sums[i * Vectors] = hn::MulAdd(alpha, sums[i * Vectors], access.load(c));
      }
      return;
    }
    const auto bias = bias_ == nullptr ? hn::Zero(D()) : access.load(bias_ + column);
    if (reads_c_) {
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Rows; ++i, c = opaque(c + stride_)) {
        const auto start = hn::MulAdd(hn::Set(D(), beta_), access.load(c), bias);
        sums[i * Vectors] = hn::MulAdd(alpha, sums[i * Vectors], start);
      }
    } else {
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Rows; ++i) {
        sums[i * Vectors] = hn::MulAdd(alpha, sums[i * Vectors], bias);
      }
    }
  }

  T* c_;
  std::size_t stride_;
  const T* bias_;
  T alpha_;
  T beta_;
  bool reads_c_ = beta_ != 0;
  bool only_adds_ = beta_ == 1 && bias_ == nullptr;  // as each block of K after the first does
};

// Finishes a few columns of C from sums that lie the other way round, a square at a time.
template <class T, template <class> class Access>
HWY_INLINE void finish_squares(const Finish<T> finish, const Matrix<T> sums, Range rows,
                               std::size_t left, Access<Square<T>> access) {
  constexpr std::size_t side = square_side<T>;
  const T* columns[side];  // those past the last repeat it, and are not stored
  for (std::size_t j = 0; j < side; ++j)
    columns[j] = sums.at(0, std::min(left + j, sums.columns - 1));
  const std::size_t bottom = rows.first + rows.size;
  for (std::size_t top = rows.first; top < bottom; top += side) {
    hn::Vec<Square<T>> square[side];
    for (std::size_t j = 0; j < side; ++j) square[j] = hn::LoadU(Square<T>(), columns[j] + top);
    transpose_squares(Square<T>(), square);
    if (top + side <= bottom) {
      finish.template block<side, 1>(square, access, top, left);
      continue;
    }
#pragma GCC unroll 32
    for (std::size_t i = 0; i + 1 < side; ++i) {
      if (top + i < bottom) finish.template block<1, 1>(square + i, access, top + i, left);
    }
  }
}

template <class T>
void finish_transposed(const Product<T>& result, const Matrix<T>& sums) {
  constexpr std::size_t side = square_side<T>;
  constexpr std::size_t band = 32;  // rows of C that stay in the first-level cache until full
  const Finish<T> finish(result);
  for (std::size_t top = 0; top < sums.rows; top += band) {
    const Range rows = block_at(top, band, sums.rows);
    std::size_t left = 0;
    for (; left + side <= sums.columns; left += side) {
      finish_squares(finish, sums, rows, left, Whole<Square<T>>());
    }
    if (left < sums.columns) {
      finish_squares(finish, sums, rows, left, Pieces<Square<T>>{sums.columns - left});
    }
  }
}

template <class T>
void finish_rows(const Product<T>& result, const Matrix<T>& sums) {
  using D = hn::ScalableTag<T>;
  const Finish<T> finish(result);
  for (std::size_t i = 0; i < sums.rows; ++i) {
    for (std::size_t left = 0; left < sums.columns; left += lanes<T>) {
      auto sum = hn::LoadU(D(), sums.at(i, left));
      if (left + lanes<T> <= sums.columns) {
        finish.template block<1, 1>(&sum, Whole<D>(), i, left);
      } else {
        finish.template block<1, 1>(&sum, Pieces<D>{sums.columns - left}, i, left);
      }
    }
  }
}

template <class T>
void collect(const Product<T>& result, const StagedSums<T>& stage) {
  const hn::ScalableTag<T> d;
  const Matrix<T> sums = stage.sums;
  for (std::size_t layer = 1; layer < stage.layers; ++layer) {
    for (std::size_t i = 0; i < sums.rows; ++i) {
      for (std::size_t j = 0; j < sums.columns; j += lanes<T>) {
        T* const sum = sums.at(i, j);
        hn::StoreU(hn::Add(hn::LoadU(d, sum), hn::LoadU(d, sum + layer * stage.layer_stride)), d,
                   sum);
      }
    }
  }
  if (!stage.transposed) return finish_rows(result, sums);
  finish_transposed(result.transposed(), sums.transposed());
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
