#pragma once

#include <cstddef>

#include "common/arithmetic.hpp"
#include "common/host_array.hpp"
#include "kernels/gemm/cpu/product.hpp"

namespace ladder::gemm::cpu {

// Draws a matrix into the second-level cache a few lines at a time, from inside the arithmetic
// that comes before its use. All at once, the requests would stall that arithmetic.
class Lookahead {
 public:
  Lookahead() = default;

  // Spreads the matrix over so many calls of step().
  template <class T>
  Lookahead(Matrix<const T> matrix, std::size_t steps) {
    if (!matrix.has_contiguous_rows()) matrix = matrix.transposed();
    row_ = reinterpret_cast<const std::byte*>(matrix.data);
    row_bytes_ = matrix.columns * sizeof(T);
    stride_bytes_ = matrix.row_stride * sizeof(T);
    rows_left_ = matrix.columns == 0 ? 0 : matrix.rows;
    if (stride_bytes_ == row_bytes_ && rows_left_ > 1) {
      row_bytes_ *= rows_left_;
      rows_left_ = 1;
    }
    lines_per_step_ = ceil_div(rows_left_ * ceil_div(row_bytes_, cache_line_bytes), steps);
  }

  bool is_done() const { return rows_left_ == 0; }

  void step() {
    if (is_done()) return;
    for (std::size_t line = 0; line < lines_per_step_; ++line) {
      __builtin_prefetch(row_ + offset_, 0, 2);
      offset_ += cache_line_bytes;
      if (offset_ < row_bytes_) continue;
      if (--rows_left_ == 0) return;
      row_ += stride_bytes_;
      offset_ = 0;
    }
  }

 private:
  const std::byte* row_ = nullptr;
  std::size_t offset_ = 0;
  std::size_t row_bytes_ = 0;
  std::size_t stride_bytes_ = 0;
  std::size_t rows_left_ = 0;
  std::size_t lines_per_step_ = 0;
};

}  // namespace ladder::gemm::cpu
