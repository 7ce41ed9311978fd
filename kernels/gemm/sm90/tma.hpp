// A GEMM's matrices as Hopper's TMA sees them.
#pragma once

#include "kernels/gemm/gpu/tensor_launch.hpp"

namespace ladder::gemm {

constexpr std::size_t line_bytes = 128;
constexpr std::size_t hopper_tile_m = 128;

// How often a block that sums `depth` values of k uses second_level.cuh, or 0 for never.
constexpr std::size_t flush_depth(std::size_t depth, std::size_t longest) {
  return depth > longest ? longest : 0;
}

struct Operand {
  Buffer buffer;
  Precision precision;
  Layout layout;
  bool k_major;  // or else its lines cross K

  std::size_t rows() const { return k_major ? layout.lines() : layout.line_length(); }
  bool aligned() const { return is_aligned(layout, precision); }

  // Room for it K-major, in whole lines of 32 values.
  Operand k_major_copy(Device& device, std::size_t k) const;
  // One in every `families` matrices, from matrix `first` on.
  Operand family(std::size_t first, std::size_t families) const;
  // Boxes of `lines` whole lines, swizzled for wgmma.
  TensorLayout swizzled_boxes(std::size_t lines) const;
  // Boxes of one in every `combs` lines, from line `comb` on. See raw_layout.cuh.
  TensorLayout plain_boxes(std::size_t lines, std::size_t width, std::size_t comb = 0,
                           std::size_t combs = 1) const;
};

inline Operand operand_a(const Descriptor& gemm, const Operands& operands) {
  return {operands.inputs[0], gemm.precision, gemm.a(), !gemm.trans_a};
}

inline Operand operand_b(const Descriptor& gemm, const Operands& operands) {
  return {operands.inputs[1], gemm.precision, gemm.b(), gemm.trans_b};
}

// A TF32 map would round what it stores.
inline Operand operand_c(const Descriptor& gemm, const Operands& operands) {
  const Precision stored = gemm.precision == Precision::tf32 ? Precision::f32 : gemm.precision;
  return {operands.output, stored, gemm.c(), true};
}

}  // namespace ladder::gemm
