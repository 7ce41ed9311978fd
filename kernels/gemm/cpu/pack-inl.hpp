// What the kernels need to know of one instruction set, and the copies that suit its vectors.
#if defined(LADDER_GEMM_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_GEMM_PACK_INL
#undef LADDER_GEMM_PACK_INL
#else
#define LADDER_GEMM_PACK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "kernels/gemm/cpu/product.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<T>());

constexpr bool has_32_registers = lanes<float> == 16 || HWY_ARCH_ARM_A64;
// Vector registers that can hold sums, leaving enough for the operands.
constexpr std::size_t sum_registers = has_32_registers ? 24 : 12;
// Half the second-level cache that usually comes with these vectors.
constexpr std::size_t block_bytes = std::size_t{has_32_registers ? 512 : 256} * 1024;

// Shuffles are cheap only within 128 bits, so transposes go by squares with rows of that size.
template <class T>
using Square = hn::CappedTag<T, 16 / sizeof(T)>;

template <class T>
constexpr std::size_t square_side = hn::MaxLanes(Square<T>());

// Wider vectors hold several squares side by side.
template <class D, std::size_t Side>
HWY_INLINE void transpose_squares([[maybe_unused]] D d, hn::Vec<D> (&rows)[Side]) {
  if constexpr (Side > 1) {
    for (std::size_t round = 1; round < Side; round *= 2) {
      hn::Vec<D> dealt[Side];
      for (std::size_t i = 0; i < Side / 2; ++i) {
        dealt[2 * i] = InterleaveLower(d, rows[i], rows[Side / 2 + i]);
        dealt[2 * i + 1] = InterleaveUpper(d, rows[i], rows[Side / 2 + i]);
      }
      for (std::size_t i = 0; i < Side; ++i) rows[i] = dealt[i];
    }
  }
}

// Each square's row comes from its own place: the loads do the shuffling between squares.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_squares(const T* from, [[maybe_unused]] std::size_t stride) {
  constexpr std::size_t width = hn::MaxLanes(D());
  if constexpr (width == square_side<T>) {
    return hn::LoadU(D(), from);
  } else {
    return Combine(D(), load_squares<hn::Half<D>>(from + width / 2 * stride, stride),
                   load_squares<hn::Half<D>>(from, stride));
  }
}

// The last squares each way step back to overlap those before. The columns must fill a vector.
template <class D, class T>
HWY_INLINE void gather_squares(const Matrix<const T> from, T* to, std::size_t stride) {
  constexpr std::size_t side = square_side<T>;
  constexpr std::size_t width = hn::MaxLanes(D());
  constexpr std::size_t band = 64;  // rows that stay in the first-level cache until they are full
  for (std::size_t top = 0; top < from.rows; top += band) {
    const std::size_t bottom = std::min(top + band, from.rows);
    for (std::size_t column = 0; column < from.columns; column += width) {
      const std::size_t j = std::min(column, from.columns - width);
      for (std::size_t row = top; row < bottom; row += side) {
        const std::size_t i = std::min(row, std::max(bottom, side) - side);
        hn::Vec<D> rows[side];
        for (std::size_t r = 0; r < side; ++r) {
          rows[r] = load_squares<D>(from.at(0, j + r) + i, from.column_stride);
        }
        transpose_squares(D(), rows);
        for (std::size_t r = 0; r < side; ++r) {
          if (r < from.rows) hn::StoreU(rows[r], D(), to + (i + r) * stride + j);
        }
      }
    }
  }
}

// Copies a matrix whose columns are contiguous into contiguous rows, `stride` apart.
template <class T, class D = hn::ScalableTag<T>>
HWY_NOINLINE Matrix<const T> gather_rows(const Matrix<const T>& from, T* to, std::size_t stride) {
  // Columns shorter than a square are read on into the next ones, which the last few lack.
  const std::size_t unsafe = from.rows < square_side<T> ? square_side<T> - 1 : 0;
  std::size_t done = 0;
  if (from.columns >= hn::MaxLanes(D()) + unsafe) {
    done = from.columns - unsafe;
    gather_squares<D>(from.part({0, from.rows}, {0, done}), to, stride);
  } else if constexpr (hn::MaxLanes(D()) > square_side<T>) {
    return gather_rows<T, hn::Half<D>>(from, to, stride);
  }
  for (std::size_t j = done; j < from.columns; ++j) {
    for (std::size_t i = 0; i < from.rows; ++i) to[i * stride + j] = from(i, j);
  }
  return {to, from.rows, from.columns, stride};
}

// Copies less than a panel into rows of whole vectors. The spare lanes hold anything.
template <class T>
HWY_NOINLINE void pack_edge(const Matrix<const T> from, T* to) {
  const std::size_t width = round_up(from.columns, lanes<T>);
  if (!from.has_contiguous_rows()) {
    gather_rows(from, to, width);
    return;
  }
  const hn::ScalableTag<T> d;
  const std::size_t end = (from.rows - 1) * from.row_stride + from.columns;
  for (std::size_t j = 0; j < width; j += lanes<T>) {
    std::size_t i = 0;
    for (; i < from.rows && i * from.row_stride + j + lanes<T> <= end; ++i) {
      hn::Store(hn::LoadU(d, from.data + i * from.row_stride + j), d, to + i * width + j);
    }
    for (; i < from.rows; ++i) {
      std::copy_n(from.at(i, j), std::min(lanes<T>, from.columns - j), to + i * width + j);
    }
  }
}

// Copies a matrix into panels of Width columns, each contiguous and `panel_size` after the last.
template <std::size_t Width, class T>
HWY_NOINLINE void pack_panels(const Matrix<const T> from, T* to, std::size_t panel_size) {
  const std::size_t panels = from.columns / Width;
  if (!from.has_contiguous_rows()) {
    for (std::size_t panel = 0; panel < panels; ++panel) {
      const Matrix<const T> part = from.part({0, from.rows}, {panel * Width, Width});
      if (from.rows >= square_side<T> || (panel + 1) * Width + square_side<T> <= from.columns) {
        gather_squares<hn::ScalableTag<T>>(part, to + panel * panel_size, Width);
      } else {
        gather_rows(part, to + panel * panel_size, Width);
      }
    }
    return;
  }
  const hn::ScalableTag<T> d;
  constexpr std::size_t band = 8;  // rows read side by side, to keep more loads in flight
  for (std::size_t top = 0; top < from.rows; top += band) {
    const std::size_t bottom = std::min(top + band, from.rows);
    for (std::size_t panel = 0; panel < panels; ++panel) {
      for (std::size_t i = top; i < bottom; ++i) {
        const T* const source = from.data + i * from.row_stride + panel * Width;
        T* const row = to + panel * panel_size + i * Width;
        for (std::size_t j = 0; j < Width; j += lanes<T>) {
          hn::Store(hn::LoadU(d, source + j), d, row + j);
        }
      }
    }
  }
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
