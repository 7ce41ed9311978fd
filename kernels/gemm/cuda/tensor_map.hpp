// Describing a matrix to Hopper's copy engine.
#pragma once

#include <cuda.h>

#include <cstddef>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm {

constexpr std::size_t line_bytes = 128;

// A dense matrix of `rows` rows, each `depth` long. Unless it lies along K it is stored transposed.
struct Operand {
  Buffer buffer;
  Precision precision;
  std::size_t rows;
  std::size_t depth;
  bool along_k;

  std::size_t stride() const { return along_k ? depth : rows; }
  // The copy engine takes only strides that are multiples of 16 bytes.
  bool aligned() const { return stride() * element_bytes(precision) % 16 == 0; }

  // Boxes of `lines` whole lines, swizzled for wgmma.
  CUtensorMap swizzled_boxes(std::size_t lines) const;
  // Boxes of one in every `combs` lines, from line `comb` on. See raw_layout.cuh.
  CUtensorMap plain_boxes(std::size_t lines, std::size_t width, std::size_t comb,
                          std::size_t combs) const;
};

inline Operand operand_a(const Gemm& gemm, const Operands& operands) {
  return {operands.inputs[0], gemm.precision, gemm.m, gemm.k, !gemm.trans_a};
}

inline Operand operand_b(const Gemm& gemm, const Operands& operands) {
  return {operands.inputs[1], gemm.precision, gemm.n, gemm.k, gemm.trans_b};
}

}  // namespace ladder::gemm
