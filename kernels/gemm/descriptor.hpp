// What to multiply: C = activation(alpha op(A) op(B) + beta C + bias), for each matrix of a batch.
#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string_view>

#include "common/precision.hpp"

namespace ladder::gemm {

enum class Activation { none, relu, gelu };
constexpr std::array<std::string_view, 3> names(Activation /*tag*/) {
  return {"none", "relu", "gelu"};
}

// Kernels hold a dimension or a row stride, rounded up to a tile, in 31 bits.
constexpr std::size_t largest_dimension = 2'000'000'000;
constexpr double largest_factor = 1e20;  // keeps results inside float32's range
// In elements: past any memory, yet small enough that no count of bytes overflows.
constexpr std::size_t longest_buffer = 1'000'000'000'000'000;

// How row-major matrices lie in their buffer, in elements. A stride that is left out is dense.
struct Storage {
  std::optional<std::size_t> stride;
  std::optional<std::size_t> batch_stride;  // at 0, the whole batch shares one matrix
  std::size_t offset = 0;
};

// Where each element of op(A), op(B) or C is. A line is a row as it is stored.
struct Layout {
  Layout(std::size_t rows, std::size_t columns, bool transposed = false, std::size_t batch = 1,
         const Storage& storage = {});

  std::size_t lines() const { return transposed ? columns : rows; }
  std::size_t line_length() const { return transposed ? rows : columns; }
  std::size_t row_stride() const { return transposed ? 1 : stride; }
  std::size_t column_stride() const { return transposed ? stride : 1; }
  std::size_t index(std::size_t matrix, std::size_t row = 0, std::size_t column = 0) const {
    return offset + matrix * batch_stride + row * row_stride() + column * column_stride();
  }

  std::size_t elements() const { return count * rows * columns; }
  std::size_t extent() const;  // of the buffer, which ends with the last element
  bool is_dense() const;
  bool overlaps() const;  // of one matrix with the next
  Layout dense() const { return {rows, columns, transposed, count}; }

  // The longest run, up to `most` elements, at whose multiples every matrix starts; and at whose
  // multiples every line starts and ends.
  std::size_t origin_alignment(std::size_t most) const {
    return std::gcd(std::gcd(offset, batch_stride), most);
  }
  std::size_t alignment(std::size_t most) const {
    return std::gcd(std::gcd(stride, line_length()), origin_alignment(most));
  }

  std::size_t rows;
  std::size_t columns;
  bool transposed;
  std::size_t count;  // of distinct matrices
  std::size_t stride;
  std::size_t batch_stride;
  std::size_t offset;
};

struct Descriptor {
  std::size_t m = 1;  // C is m by n
  std::size_t n = 1;
  std::size_t k = 1;     // may be 0
  bool trans_a = false;  // A is stored k by m
  bool trans_b = false;  // B is stored n by k
  double alpha = 1;
  double beta = 0;    // at 0, C is not read
  bool bias = false;  // a third input of length n, added to every row
  Activation activation = Activation::none;
  std::size_t batch = 1;
  Storage a_storage;
  Storage b_storage;
  Storage c_storage;
  std::size_t bias_offset = 0;
  Precision precision = Precision::f32;

  Layout a() const { return {m, k, trans_a, batch, a_storage}; }
  Layout b() const { return {k, n, trans_b, batch, b_storage}; }
  Layout c() const { return {m, n, false, batch, c_storage}; }
  // Of B, or else of A, for the kernels that take either as their tall operand.
  Layout operand(bool of_b) const { return of_b ? b() : a(); }
  bool is_k_major(bool of_b) const { return of_b ? trans_b : !trans_a; }
  std::size_t results() const { return batch * m * n; }
  // One product, each of whose operands starts where its buffer does.
  bool is_single() const {
    return batch == 1 && a_storage.offset + b_storage.offset + c_storage.offset + bias_offset == 0;
  }

  // Throws BadRequest for a size past the limits, or a stride so short that elements overlap.
  void validate() const;
};

}  // namespace ladder::gemm
