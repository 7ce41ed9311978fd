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

// 128-bit vectors: wider ones pay more for shuffles across their halves than they save.
template <class T>
using Square = hn::CappedTag<T, 16 / sizeof(T)>;

template <class T>
HWY_INLINE void transpose_square(const T* from, std::size_t from_stride, T* to,
                                 std::size_t to_stride) {
  const Square<T> d;
  constexpr std::size_t side = hn::MaxLanes(d);
  hn::Vec<Square<T>> rows[side];
  for (std::size_t i = 0; i < side; ++i) rows[i] = hn::LoadU(d, from + i * from_stride);
  if constexpr (side > 1) {
    for (std::size_t round = 1; round < side; round *= 2) {
      hn::Vec<Square<T>> dealt[side];
      for (std::size_t i = 0; i < side / 2; ++i) {
        dealt[i] = ConcatEven(d, rows[2 * i + 1], rows[2 * i]);
        dealt[side / 2 + i] = ConcatOdd(d, rows[2 * i + 1], rows[2 * i]);
      }
      for (std::size_t i = 0; i < side; ++i) rows[i] = dealt[i];
    }
  }
  for (std::size_t i = 0; i < side; ++i) hn::StoreU(rows[i], d, to + i * to_stride);
}

// Copies a matrix whose columns are contiguous into contiguous rows, `stride` apart.
template <class T>
HWY_NOINLINE Matrix<const T> gather_rows(const Matrix<const T> from, T* to, std::size_t stride) {
  constexpr std::size_t side = hn::MaxLanes(Square<T>());
  const std::size_t whole_rows = from.rows / side * side;
  const std::size_t whole_columns = from.columns / side * side;
  constexpr std::size_t band = 64;  // rows that stay in the first-level cache until they are full
  for (std::size_t top = 0; top < whole_rows; top += band) {
    const std::size_t bottom = std::min(top + band, whole_rows);
    for (std::size_t j = 0; j < whole_columns; j += side) {
      const T* const column = from.at(0, j);
      for (std::size_t i = top; i < bottom; i += side) {
        transpose_square(column + i, from.column_stride, to + i * stride + j, stride);
      }
    }
  }
  for (std::size_t i = whole_rows; i < from.rows; ++i) {
    for (std::size_t j = 0; j < whole_columns; ++j) to[i * stride + j] = from(i, j);
  }
  for (std::size_t j = whole_columns; j < from.columns; ++j) {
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
  for (std::size_t i = 0; i < from.rows; ++i, to += width) {
    const T* const row = from.at(i, 0);
    const std::size_t readable = (from.rows - 1 - i) * from.row_stride + from.columns;
    if (readable < width) {
      std::copy_n(row, from.columns, to);
      continue;
    }
    for (std::size_t j = 0; j < width; j += lanes<T>) hn::Store(hn::LoadU(d, row + j), d, to + j);
  }
}

// Copies a matrix into panels of Width columns, each contiguous and `panel_size` after the last.
template <std::size_t Width, class T>
HWY_NOINLINE void pack_panels(const Matrix<const T> from, T* to, std::size_t panel_size) {
  const std::size_t panels = from.columns / Width;
  if (!from.has_contiguous_rows()) {
    for (std::size_t panel = 0; panel < panels; ++panel) {
      gather_rows(from.part({0, from.rows}, {panel * Width, Width}), to + panel * panel_size,
                  Width);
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
