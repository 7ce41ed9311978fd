// What a warp does when it cannot vouch for its tensor-core result: it computes that part of C
// again from the original floats, with IEEE fused multiply-adds.
#include "kernels/gemm/tensor/matrices.cl"
#include "kernels/gemm/tensor/ptx.cl"
#include "kernels/gemm/tensor/tf32_parts.cl"

#define PATCH_ROWS 16

// Whether a warp's sums of TF32 parts stand, given the least smallness that each lane has met.
INLINE bool can_trust(const float* sums, int count, uint least_smallness) {
  float zero_if_finite = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) zero_if_finite = fma(sums[i], 0.0f, zero_if_finite);
  return !in_any_lane(zero_if_finite != 0 || too_small(least_smallness));
}

// A patch is PATCH_ROWS rows by `columns` columns, one to a lane. `fallen_back` counts products.
INLINE void recompute_patch(float* sums, Operand a, Operand b, int row, int column, int columns,
                            int k_begin, int k_end, __global ulong* fallen_back) {
  const int lane = get_local_id(0) % WARP;
#pragma unroll
  for (int i = 0; i < PATCH_ROWS; ++i) sums[i] = 0;
  if (row >= a.rows || column >= b.rows || k_begin >= k_end) return;

  for (int k = k_begin; k < k_end; k += WARP) {
    float a_values[PATCH_ROWS], b_values[WARP], parts[PATCH_ROWS];
#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) {
      a_values[i] = k + lane < k_end ? *address_of(a, row + i, k + lane) : 0;
      parts[i] = 0;
    }
#pragma unroll
    for (int step = 0; step < WARP; ++step) {
      b_values[step] = k + step < k_end ? *address_of(b, column + lane, k + step) : 0;
    }
#pragma unroll
    for (int step = 0; step < WARP; ++step) {
#pragma unroll
      for (int i = 0; i < PATCH_ROWS; ++i) {
        parts[i] = fma(from_lane(a_values[i], step), b_values[step], parts[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) sums[i] += parts[i];
  }

  const ulong area = min(PATCH_ROWS, a.rows - row) * min(columns, b.rows - column);
  if (lane == 0) add_to_counter(fallen_back, area * (k_end - k_begin));
}
