// Transposing in SIMD registers. Highway includes this once for each instruction set.
#if defined(LADDER_TRANSPOSE_REGISTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_TRANSPOSE_REGISTERS_INL
#undef LADDER_TRANSPOSE_REGISTERS_INL
#else
#define LADDER_TRANSPOSE_REGISTERS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/transpose/cpu/matrices.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::transpose::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Wider vectors would read more rows at once than a cache has ways.
template <class T>
using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
template <class T>
constexpr std::size_t lanes = hn::MaxLanes(Tag<T>{});
// Shuffles are cheap only inside 16 bytes, so a patch is that wide and a vector tall.
template <class T>
constexpr std::size_t patch_columns = std::min(lanes<T>, 16 / sizeof(T));

// Transposes the patch whose rows start at `row(i)`, and gives each column to `put(i, vector)`.
template <class T, class Row, class Put>
HWY_INLINE void transpose_patch(Row row, Put put) {
  const Tag<T> d;
  // Row i in the first 16 bytes, and the row one square further down in the next.
  const auto load = [&](std::size_t i) HWY_ATTR {
    if constexpr (lanes<T> == patch_columns<T>) {
      return hn::LoadU(d, row(i));
    } else {
      const hn::Half<Tag<T>> half;
      return Combine(d, hn::LoadU(half, row(i + patch_columns<T>)), hn::LoadU(half, row(i)));
    }
  };
  const auto put_interleaved = [&](std::size_t i, auto even, auto odd) HWY_ATTR {
    put(i, InterleaveLower(d, even, odd));
    put(i + 1, InterleaveUpper(d, even, odd));
  };
  if constexpr (patch_columns<T> == 1) {
    put(0, load(0));
  } else if constexpr (patch_columns<T> == 2) {
    put_interleaved(0, load(0), load(1));
  } else {
    const auto r0 = load(0), r1 = load(1), r2 = load(2), r3 = load(3);
    put_interleaved(0, InterleaveLower(d, r0, r2), InterleaveLower(d, r1, r3));
    put_interleaved(2, InterleaveUpper(d, r0, r2), InterleaveUpper(d, r1, r3));
  }
}

// Stores the first `columns` of the patch at `a`.
template <class T>
HWY_INLINE void move_patch(const T* a, std::size_t a_stride, T* b, std::size_t b_stride,
                           std::size_t columns = patch_columns<T>) {
  transpose_patch<T>([&](std::size_t i) { return a + i * a_stride; },
                     [&](std::size_t i, auto column) HWY_ATTR {
                       if (i < columns) hn::StoreU(column, Tag<T>{}, b + i * b_stride);
                     });
}

// B's rows are shorter than a vector, and adjoin. Each store runs on into the next one's place.
template <class T>
void transpose_flat(const Matrices<T> block) {
  std::size_t left = 0;
  for (; (left + patch_columns<T> - 1) * block.rows + lanes<T> <= block.columns * block.rows;
       left += patch_columns<T>) {
    transpose_patch<T>(
        [&](std::size_t i) {
          return block.a + std::min(i, block.rows - 1) * block.a_stride + left;
        },
        [&](std::size_t i, auto column)
            HWY_ATTR { hn::StoreU(column, Tag<T>{}, block.b + (left + i) * block.rows); });
  }
  transpose_elements(block.block(0, left, block.rows, block.columns));
}

// A's rows are shorter than a patch. Each load runs on into the rows below.
template <class T>
void transpose_thin(const Matrices<T> block) {
  std::size_t top = 0;
  for (; top + lanes<T> + patch_columns<T> <= block.rows; top += lanes<T>) {
    move_patch(block.a + top * block.a_stride, block.a_stride, block.b + top, block.b_stride,
               block.columns);
  }
  transpose_elements(block.block(top, 0, block.rows, block.columns));
}

// For a block that is in the cache. The last patch of a row or column overlaps the one before.
template <class T>
void transpose_block(const Matrices<T>& block) {
  const auto [a, b, rows, columns, a_stride, b_stride] = block;
  if (columns < patch_columns<T>) return transpose_thin(block);
  if (rows < lanes<T>) return rows == b_stride ? transpose_flat(block) : transpose_elements(block);
  const std::size_t last_row = rows - lanes<T>;
  for (std::size_t left = 0; left < columns; left += patch_columns<T>) {
    const std::size_t column = std::min(left, columns - patch_columns<T>);
    const T* const from = a + column;
    T* const to = b + column * b_stride;
    for (std::size_t row = 0; row < last_row; row += lanes<T>) {
      move_patch(from + row * a_stride, a_stride, to + row, b_stride);
    }
    move_patch(from + last_row * a_stride, a_stride, to + last_row, b_stride);
  }
}

}  // namespace ladder::transpose::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
