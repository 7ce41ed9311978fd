// Float32 from three TF32 products, in one launch. With each float split as in tf32_parts.cl,
// a·b ≈ a.low·b.high + a.high·b.low + a.high·b.high.
//
// Each warp works alone: it loads its fragments straight from global memory, a step ahead, and
// splits them in registers. A work-group's warps cover WARPS_M × WARPS_N tiles of C and WARPS_K
// stretches of K, and meet only to add up those stretches. A warp that cannot trust its split turns
// to dmma.cl, and with F64_SUMS they all start there. A lower precision needs only ONE_PRODUCT.
#define BANDS_A (WARP_M / 8)
#define BANDS_B (WARP_N / 8)

#include "kernels/gemm/gpu/dmma.cl"
#include "kernels/gemm/gpu/tf32_parts.cl"
#include "kernels/gemm/sm80/one_product.cl"

#define THREADS (WARPS_M * WARPS_N * WARPS_K * WARP)
#define GROUP_M (WARPS_M * WARP_M)
#define GROUP_N (WARPS_N * WARP_N)
// A tile leaves through local memory, which has room for PASS_ROWS of each warp's rows.
#define STAGED_ROWS (WARPS_M * PASS_ROWS)

typedef total StagedRow[GROUP_N + 1];

INLINE void split_bands(Band* high, Band* low, const Band* bands, int count) {
#pragma unroll
  for (int band = 0; band < count; ++band) {
#pragma unroll
    for (int i = 0; i < LANE_K; ++i) {
      high[band].at[i] = tf32_high(bands[band].at[i]);
      low[band].at[i] = tf32_low(bands[band].at[i], high[band].at[i]);
    }
  }
}

// The tensor cores truncate as they add, so they get 16 values of k at a time, small terms first.
INLINE void add_products(total* sums, const Band* a_high, const Band* a_low, const Band* b_high,
                         const Band* b_low) {
#pragma unroll
  for (int first = 0; first < LANE_K; first += 4) {
    float products[4] = {0, 0, 0, 0};
    multiply_bands(products, a_low, b_high, first);
    multiply_bands(products, a_high, b_low, first);
    multiply_bands(products, a_high, b_high, first);
    for (int i = 0; i < 4; ++i) sums[i] += products[i];
  }
}

// Returns whether the sums can be trusted.
INLINE bool multiply_in_parts(BandSums sums, Operand a, Operand b, int row, int column, int k_begin,
                              int k_end) {
  Step next, high, low;
  load_step(&next, BANDS_A, a, b, row, column, k_begin, k_end, false);

  for (int k = k_begin; k < k_end; k += STEP) {
    split_bands(high.a, low.a, next.a, BANDS_A);
    split_bands(high.b, low.b, next.b, BANDS_B);
    load_next_step(&next, BANDS_A, a, b, row, column, k, k_end);

#pragma unroll
    for (int i = 0; i < BANDS_A / 2; ++i) {
#pragma unroll
      for (int j = 0; j < BANDS_B; ++j) {
        add_products(sums[i][j], high.a + 2 * i, low.a + 2 * i, high.b + j, low.b + j);
      }
    }
  }

  total* all = &sums[0][0][0];
#pragma unroll
  for (int i = 0; i < BANDS_A * BANDS_B * 2; ++i) all[i] = without_gain(all[i]);
  return !in_any_lane(!all_finite(all, BANDS_A * BANDS_B * 2));
}

// Stages one 16-row piece of the sums, which is the `i`th of its pass.
INLINE void stage_piece(IN_LOCAL StagedRow* to, int x, total (*piece)[4], int bands_a, int i,
                        Operand a, Operand b) {
#pragma unroll
  for (int j = 0; j < BANDS_B * 4; ++j) {
    to[row_of_sum(a, bands_a, i, j % 4)][x + column_of_sum(b, j / 4, j % 4)] = piece[j / 4][j % 4];
  }
}

// A piece at a time, as doubles take twice the registers.
INLINE void stage_fallback(IN_LOCAL StagedRow* to, int x, Operand a, Operand b, int row, int column,
                           int k_begin, int k_end, __global ulong* counts) {
#pragma unroll 1
  for (int y = 0; y < PASS_ROWS; y += 16) {
    BandSums sums;
    multiply_by_dmma(sums, 2, a, b, row + y, column, k_begin, k_end);
    stage_piece(to + y, x, sums[0], 2, 0, a, b);
  }
  count_products(counts, FALLBACK, min(PASS_ROWS, a.rows - row), min(WARP_N, b.rows - column),
                 k_end - k_begin);
}

// Adds up the stretches of K. A work-item keeps to one column.
INLINE void store_staged(IN_LOCAL StagedRow* staged, Output out, int row, int column) {
  enum { rows_at_once = THREADS / GROUP_N, turns = (STAGED_ROWS - 1) / rows_at_once + 1 };
  const int x = get_local_id(0) % GROUP_N, first_y = get_local_id(0) / GROUP_N;
  if (first_y >= STAGED_ROWS) return;
  float values[turns];
  int rows[turns];
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const uint y = first_y + turn * rows_at_once;
    total sum = 0;
#pragma unroll
    for (int stretch = 0; stretch < WARPS_K; ++stretch) sum += staged[stretch * STAGED_ROWS + y][x];
    rows[turn] = row + y / PASS_ROWS * WARP_M + y % PASS_ROWS;
    values[turn] = epilogue(out, rows[turn], column + x, sum);
  }
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    store(out, get_group_id(1), rows[turn], column + x, values[turn]);
  }
}

__kernel GROUP_SHAPE(THREADS, 1, RESIDENT) void mma(GEMM_PARAMETERS, __global ulong* counts,
                                                    int warp_depth) {
#if F64_SUMS
  extern __shared__ StagedRow staged[];  // more than a kernel may declare
#else
  __local StagedRow staged[WARPS_K * STAGED_ROWS];
#endif
  let_next_kernel_start();
  const Operand from_a = OPERAND_A(GRID_MATRIX), from_b = OPERAND_B(GRID_MATRIX);
  const Output out = OUTPUT(GRID_MATRIX);

  // Neighbouring groups share their rows of the larger operand, while those are in L2.
  const uint group = get_group_id(0), down = (m - 1) / GROUP_M + 1, across = (n - 1) / GROUP_N + 1;
  const int group_row = (m > n ? group / across : group % down) * GROUP_M;
  const int group_column = (m > n ? group % across : group / down) * GROUP_N;
  const uint warp = warp_index(), stretch = get_group_id(1) * WARPS_K + warp / (WARPS_M * WARPS_N);
  const int x = warp % WARPS_N * WARP_N;
  const int row = group_row + warp / WARPS_N % WARPS_M * WARP_M, column = group_column + x;
  const int k_begin = stretch * warp_depth, k_end = min(k, k_begin + warp_depth);

  prefetch_bias(out, column + get_local_id(0) % WARP);
  if (stretch == 0) prefetch_old_c(out, row, column, WARP_M, WARP_N);
  BandSums sums = {0};
  if (F64_SUMS) multiply_by_dmma(sums, BANDS_A, from_a, from_b, row, column, k_begin, k_end);
  if (ONE_PRODUCT) multiply_once(sums, from_a, from_b, row, column, k_begin, k_end);
  const bool trusted = F64_SUMS || ONE_PRODUCT ||
                       multiply_in_parts(sums, from_a, from_b, row, column, k_begin, k_end);

  IN_LOCAL StagedRow* own = staged + warp / WARPS_N * PASS_ROWS;
#pragma unroll
  for (int pass = 0; pass < WARP_M; pass += PASS_ROWS) {
    if (pass > 0) barrier(CLK_LOCAL_MEM_FENCE);
    if (trusted) {
#pragma unroll
      for (int i = 0; i < PASS_ROWS / 16; ++i) {
        stage_piece(own, x, sums[pass / 16 + i], BANDS_A, i, from_a, from_b);
      }
    } else {
      stage_fallback(own, x, from_a, from_b, row + pass, column, k_begin, k_end, counts);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_staged(staged, out, group_row + pass, group_column);
  }
}
