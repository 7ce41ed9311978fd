// Never wait for memory. While a group multiplies one slab of K, vector loads bring the next into
// a second buffer; while a work-item multiplies one column by one row, it reads the next pair.
//
// A group owns a TILE_M by TILE_N tile of C, and a work-item ITEM_M by ITEM_N of that, in blocks of
// 4 by 4. The groups along y each take `part_k` of K, and write an M by N matrix of their own.

#include "kernels/gemm/portable/slab.cl"

// 32 work-items, a warp, form a LANES_M by LANES_N patch.
#define LANES_N (32 / LANES_M)
#define WARP_M (LANES_M * ITEM_M)
#define WARP_N (LANES_N * ITEM_N)
#define PITCH_A (TILE_M + SLAB_PADDING)
#define PITCH_B (TILE_N + SLAB_PADDING)

// A work-item's `count` values from one k of a slab: runs of four, with a run for each other lane
// between them.
INLINE void read_fragment(real* values, IN_LOCAL const real* from, int count, int lanes) {
#pragma unroll
  for (int i = 0; i < count; i += 4) {
    const real4 run = *(IN_LOCAL const real4*)(from + i * lanes);
    values[i] = run.x, values[i + 1] = run.y, values[i + 2] = run.z, values[i + 3] = run.w;
  }
}

INLINE void add_outer_product(real sums[ITEM_M][ITEM_N], const real* column, const real* row) {
#pragma unroll
  for (int r = 0; r < ITEM_M; ++r) {
#pragma unroll
    for (int step = 0; step < ITEM_N; ++step) {
      // To and fro, so that each multiply-add shares an operand with the one before it.
      const int s = r % 2 ? ITEM_N - 1 - step : step;
      sums[r][s] += column[r] * row[s];
    }
  }
}

__kernel GROUP_SHAPE(GROUP_SIZE, 1, RESIDENT) void pipelined(GEMM_PARAMETERS, uint part_k) {
  __local real a_buffers[2][TILE_K * PITCH_A] ALIGNED(32);
  __local real b_buffers[2][TILE_K * PITCH_B] ALIGNED(32);

  const uint tiles_down = (m + TILE_M - 1) / TILE_M;
  const uint first_row = (uint)get_group_id(0) % tiles_down * TILE_M;
  const uint first_column = (uint)get_group_id(0) / tiles_down * TILE_N;
  const uint first_k = (uint)get_group_id(1) * part_k;
  const uint own_k = min(part_k, k - first_k);
  c += get_group_id(1) * ((ulong)m * n);

  // Four neighbouring lanes form a square, which lets local memory merge their reads in pairs.
  const uint warp = (uint)get_local_id(0) / 32, lane = (uint)get_local_id(0) % 32;
  const uint item_row =
      warp / (TILE_N / WARP_N) * WARP_M + (lane % 2 + lane / (2 * LANES_N) * 2) * 4;
  const uint item_column = warp % (TILE_N / WARP_N) * WARP_N + lane / 2 % LANES_N * 4;

  Slab a_slab = {TILE_M, WIDTH_A, !TRANS_A, a, TRANS_A ? m : k, first_row, m};
  Slab b_slab = {TILE_N, WIDTH_B, TRANS_B, b, TRANS_B ? k : n, first_column, n};
  advance(&a_slab, first_k);
  advance(&b_slab, first_k);

  // The short slab goes first, so that the loop has no edge in K to test.
  const uint later_slabs = own_k == 0 ? 0 : (own_k - 1) / TILE_K;
  const uint first_depth = own_k - later_slabs * TILE_K;
  real a_staged[STAGED(TILE_M)], b_staged[STAGED(TILE_N)];
  fetch(a_staged, a_slab, first_depth);
  fetch(b_staged, b_slab, first_depth);
  advance(&a_slab, first_depth);
  advance(&b_slab, first_depth);
  stash(a_buffers[0], a_staged, a_slab);
  stash(b_buffers[0], b_staged, b_slab);
  barrier(CLK_LOCAL_MEM_FENCE);

  real sums[ITEM_M][ITEM_N] = {{0}};
  real column[2][ITEM_M], row[2][ITEM_N];
  uint buffer = 0;
#define READ_PAIR(i)                                                                           \
  read_fragment(column[(i) % 2], a_buffers[buffer] + (i)*PITCH_A + item_row, ITEM_M, LANES_M); \
  read_fragment(row[(i) % 2], b_buffers[buffer] + (i)*PITCH_B + item_column, ITEM_N, LANES_N)

  READ_PAIR(0);
  for (uint slab = 0;; ++slab) {
    const bool more = slab < later_slabs;
    if (more) {
      fetch(a_staged, a_slab, TILE_K);
      fetch(b_staged, b_slab, TILE_K);
    }
    advance(&a_slab, TILE_K);
    advance(&b_slab, TILE_K);
#pragma unroll
    for (int i = 0; i < TILE_K - 1; ++i) {
      READ_PAIR(i + 1);
      add_outer_product(sums, column[i % 2], row[i % 2]);
    }
    if (!more) break;
    buffer ^= 1;
    stash(a_buffers[buffer], a_staged, a_slab);
    stash(b_buffers[buffer], b_staged, b_slab);
    barrier(CLK_LOCAL_MEM_FENCE);
    READ_PAIR(0);
    add_outer_product(sums, column[1], row[1]);
  }
  add_outer_product(sums, column[1], row[1]);

#pragma unroll
  for (int r = 0; r < ITEM_M; ++r) {
#pragma unroll
    for (int s = 0; s < ITEM_N; s += WIDTH_C) {
      const uint y = first_row + item_row + r / 4 * 4 * LANES_M + r % 4;
      const uint x = first_column + item_column + s / 4 * 4 * LANES_N + s % 4;
      if (y < m && x < n) store_results(GEMM_ARGUMENTS, y, x, &sums[r][s], WIDTH_C);
    }
  }
}
