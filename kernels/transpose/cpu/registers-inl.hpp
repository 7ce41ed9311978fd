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
template <class T>
constexpr std::size_t line = 64 / sizeof(T);

// A row of a patch in the first 16 bytes, and the row one square further down in the next.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_rows(D d, const T* a, std::size_t stride) {
  if constexpr (lanes<T> == patch_columns<T>) {
    return hn::LoadU(d, a);
  } else {
    const hn::Half<D> half;
    return Combine(d, hn::LoadU(half, a + patch_columns<T> * stride), hn::LoadU(half, a));
  }
}

template <class T>
HWY_INLINE void transpose_patch(const T* a, std::size_t a_stride, T* b, std::size_t b_stride) {
  const Tag<T> d;
  const auto row = [&](std::size_t i) HWY_ATTR { return load_rows(d, a + i * a_stride, a_stride); };
  const auto store_interleaved = [&](auto even, auto odd, std::size_t i) HWY_ATTR {
    hn::StoreU(InterleaveLower(d, even, odd), d, b + i * b_stride);
    hn::StoreU(InterleaveUpper(d, even, odd), d, b + (i + 1) * b_stride);
  };
  if constexpr (patch_columns<T> == 1) {
    *b = *a;
  } else if constexpr (patch_columns<T> == 2) {
    store_interleaved(row(0), row(1), 0);
  } else {
    const auto r0 = row(0), r1 = row(1), r2 = row(2), r3 = row(3);
    store_interleaved(InterleaveLower(d, r0, r2), InterleaveLower(d, r1, r3), 0);
    store_interleaved(InterleaveUpper(d, r0, r2), InterleaveUpper(d, r1, r3), 2);
  }
}

// For a block that is in the cache. The last patch of a row or column overlaps the one before.
template <class T>
void transpose_block(const Matrices<T>& block) {
  const auto [a, b, rows, columns, a_stride, b_stride] = block;
  if (rows < lanes<T> || columns < patch_columns<T>) return transpose_elements(block);
  for (std::size_t left = 0; left < columns; left += patch_columns<T>) {
    const std::size_t column = std::min(left, columns - patch_columns<T>);
    for (std::size_t top = 0; top < rows; top += lanes<T>) {
      const std::size_t row = std::min(top, rows - lanes<T>);
      transpose_patch(a + row * a_stride + column, a_stride, b + column * b_stride + row, b_stride);
    }
  }
}

}  // namespace ladder::transpose::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
