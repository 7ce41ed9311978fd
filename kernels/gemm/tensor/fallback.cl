// What a warp does when it cannot vouch for its tensor-core result: it computes that part of C
// again from the original floats, with IEEE fused multiply-adds. That part is WARP_N wide.
#include "kernels/gemm/tensor/matrices.cl"
#include "kernels/gemm/tensor/ptx.cl"
#include "kernels/gemm/tensor/tf32_parts.cl"

#define PATCH_ROWS 16
#define LANE_COLUMNS ((WARP_N + WARP - 1) / WARP)

// Whether a warp's sums of TF32 parts stand, given the least smallness that each lane has met.
INLINE bool can_trust(const float* sums, int count, uint least_smallness) {
  float zero_if_finite = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) zero_if_finite = fma(sums[i], 0.0f, zero_if_finite);
  return !in_any_lane(zero_if_finite != 0 || too_small(least_smallness));
}

// Sixteen rows of a warp's part of C. A lane has every 32nd column.
typedef float Patch[PATCH_ROWS][LANE_COLUMNS];

INLINE void clear(Patch patch) {
#pragma unroll
  for (int i = 0; i < PATCH_ROWS * LANE_COLUMNS; ++i) patch[i / LANE_COLUMNS][i % LANE_COLUMNS] = 0;
}

// The products of 32 values of k. Each lane loads A at one of them, and passes that round.
INLINE void multiply_plainly(Patch sums, Operand a, Operand b, int row, int column, int k,
                             int k_end) {
  const int lane = get_local_id(0) % WARP;
  float a_values[PATCH_ROWS];
#pragma unroll
  for (int y = 0; y < PATCH_ROWS; ++y) {
    a_values[y] = k + lane < k_end ? *address_of(a, row + y, k + lane) : 0;
  }
  clear(sums);
#pragma unroll 8
  for (int step = 0; step < WARP; ++step) {
    float b_values[LANE_COLUMNS];
#pragma unroll
    for (int x = 0; x < LANE_COLUMNS; ++x) {
      b_values[x] = k + step < k_end ? *address_of(b, column + x * WARP + lane, k + step) : 0;
    }
#pragma unroll
    for (int y = 0; y < PATCH_ROWS; ++y) {
      const float a_value = from_lane(a_values[y], step);
      for (int x = 0; x < LANE_COLUMNS; ++x) sums[y][x] = fma(a_value, b_values[x], sums[y][x]);
    }
  }
}

// `fallen_back` counts the products.
INLINE void recompute_patch(Patch sums, Operand a, Operand b, int row, int column, int k_begin,
                            int k_end, __global ulong* fallen_back) {
  clear(sums);
  if (row >= a.rows || column >= b.rows || k_begin >= k_end) return;
  for (int k = k_begin; k < k_end; k += WARP) {
    Patch part;
    multiply_plainly(part, a, b, row, column, k, k_end);
#pragma unroll
    for (int y = 0; y < PATCH_ROWS; ++y) {
      for (int x = 0; x < LANE_COLUMNS; ++x) sums[y][x] += part[y][x];
    }
  }

  const ulong area = min(PATCH_ROWS, a.rows - row) * min(WARP_N, b.rows - column);
  if (get_local_id(0) % WARP == 0) add_to_counter(fallen_back, area * (k_end - k_begin));
}
