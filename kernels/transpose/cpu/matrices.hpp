#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/transpose/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::transpose::cpu {

template <class T>
constexpr std::size_t line = cache_line_bytes / sizeof(T);

// A block of A, and the block of B that it goes to.
template <class T>
struct Matrices {
  const T* a;
  T* b;
  std::size_t rows;  // of A
  std::size_t columns;
  std::size_t a_stride = columns;
  std::size_t b_stride = rows;

  // At most `height` by `width` of it, from A[top][left].
  Matrices block(std::size_t top, std::size_t left, std::size_t height, std::size_t width) const {
    return {a + top * a_stride + left,
            b + left * b_stride + top,
            std::min(height, rows - top),
            std::min(width, columns - left),
            a_stride,
            b_stride};
  }
};

template <class T>
void transpose_elements(const Matrices<T>& m) {
  for (std::size_t column = 0; column < m.columns; ++column) {
    for (std::size_t row = 0; row < m.rows; ++row) {
      m.b[column * m.b_stride + row] = m.a[row * m.a_stride + column];
    }
  }
}

template <class T>
Matrices<T> matrices_of(const Transpose& problem, const Operands& operands) {
  return {operands.inputs[0].as<T>(), operands.output.as<T>(), problem.rows, problem.columns};
}

}  // namespace ladder::transpose::cpu
