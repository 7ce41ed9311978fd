// Never wait for memory. While a group multiplies one slab of K, vector loads bring the next into
// a second buffer; while a work-item multiplies one column by one row, it reads the next pair.
//
// A group owns a TILE_M by TILE_N tile of C, and a work-item ITEM_M by ITEM_N of that, in blocks of
// 4 by 4. The groups along y each take `split_depth` of K, and write an M by N matrix of their own.

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
// 32 work-items, a warp, form a LANES_M by LANES_N patch.
#define LANES_N (32 / LANES_M)

#define PITCH_A (TILE_M + SLAB_PADDING)
#define PITCH_B (TILE_N + SLAB_PADDING)
#define SLAB_B (TILE_K * PITCH_A)  // where it starts in a buffer
#define BUFFER (TILE_K * (PITCH_A + PITCH_B))
#define STAGE_VALUES (2 * BUFFER)

#include "kernels/gemm/fma/pipelined_epilogue.cl"
#include "kernels/gemm/fma/slab.cl"

// A work-item's values of op(A) and op(B) at one k.
typedef struct {
  real column[ITEM_M];
  real row[ITEM_N];
} Pair;

// Which operand is read first, and which way the products start, decide whether NVIDIA's compiler
// keeps a sum and its factor in different register banks. That is worth up to a tenth of the speed.
#define ROW_FIRST (WIDTH_A == 4 && WIDTH_B == 4)

// `items` work-items share the line.
INLINE void read_line(real* values, int count, IN_LOCAL const real* line, int items) {
#pragma unroll
  for (int i = 0; i < count; i += 4) load_local_run(values + i, line + i * items, 4);
}

INLINE void read_pair(Pair* pair, IN_LOCAL const real* a, IN_LOCAL const real* b, int i) {
  if (ROW_FIRST) read_line(pair->row, ITEM_N, b + i * PITCH_B, ITEMS_N);
  read_line(pair->column, ITEM_M, a + i * PITCH_A, ITEMS_M);
  if (!ROW_FIRST) read_line(pair->row, ITEM_N, b + i * PITCH_B, ITEMS_N);
}

INLINE void add_outer_product(real sums[ITEM_M][ITEM_N], const Pair* pair) {
#pragma unroll
  for (int s = 0; s < ITEM_N; ++s) {
#pragma unroll
    for (int step = 0; step < ITEM_M; ++step) {
      // To and fro, so that each multiply-add shares an operand with the one before it.
      const int r = (s + ROW_FIRST) % 2 ? ITEM_M - 1 - step : step;
      sums[r][s] += pair->column[r] * pair->row[s];
    }
  }
}

__kernel GROUP_SHAPE(GROUP_SIZE, 1, RESIDENT) void pipelined(GEMM_PARAMETERS, uint split_depth) {
  __local real buffers[2 * BUFFER] ALIGNED(32);
  GO_TO(GRID_MATRIX);

  const uint tiles_down = (m + TILE_M - 1) / TILE_M;
  const Place corner = {(uint)get_group_id(0) % tiles_down * TILE_M,
                        (uint)get_group_id(0) / tiles_down * TILE_N};
  const uint first_k = (uint)get_group_id(1) * split_depth;
  const int own_k = min(split_depth, k - first_k);

  // Four neighbouring lanes form a square, which lets local memory merge their reads in pairs.
  const uint warp = (uint)get_local_id(0) / 32, lane = (uint)get_local_id(0) % 32;
  const Place item = {warp / (ITEMS_N / LANES_N) * LANES_M + lane % 2 + lane / (2 * LANES_N) * 2,
                      warp % (ITEMS_N / LANES_N) * LANES_N + lane / 2 % LANES_N};

  const Layout a_slab = {TILE_M, WIDTH_A, !TRANS_A};
  const Layout b_slab = {TILE_N, WIDTH_B, TRANS_B};
  Mover a_mover = {0}, b_mover = {0};
  aim(&a_mover, a_slab, a, lda, corner.row, m, first_k);
  aim(&b_mover, b_slab, b, ldb, corner.column, n, first_k);
#define FETCH(depth) fetch(&a_mover, a_slab, depth), fetch(&b_mover, b_slab, depth)
#define STASH(buffer) stash(buffer, &a_mover, a_slab), stash((buffer) + SLAB_B, &b_mover, b_slab)

  // The short slab goes first, so that the loop has no edge in K to test.
  int slabs_left = (own_k - 1) / TILE_K;
  FETCH(own_k - slabs_left * TILE_K);
  if (READS_C) prefetch_tile(corner, m, n, c, ldc);
  STASH(buffers);
  if (slabs_left > 0) FETCH(TILE_K);
  barrier(CLK_LOCAL_MEM_FENCE);

  real sums[ITEM_M][ITEM_N] = {{0}};
  IN_LOCAL const real* own_a = buffers + item.row * 4;
  IN_LOCAL const real* own_b = buffers + SLAB_B + item.column * 4;
  Pair pairs[2];
  read_pair(&pairs[0], own_a, own_b, 0);
  for (int other = BUFFER; slabs_left >= 0; --slabs_left, other = BUFFER - other) {
#pragma unroll
    for (int i = 0; i < TILE_K - 1; ++i) {
      read_pair(&pairs[(i + 1) % 2], own_a, own_b, i + 1);
      add_outer_product(sums, &pairs[i % 2]);
    }
    // The slab's last product waits until after the barrier, to cover the first read of the next.
    STASH(buffers + other);
    if (slabs_left > 1) FETCH(TILE_K);
    barrier(CLK_LOCAL_MEM_FENCE);
    own_a += 2 * other - BUFFER;
    own_b += 2 * other - BUFFER;
    read_pair(&pairs[0], own_a, own_b, 0);
    add_outer_product(sums, &pairs[1]);
  }

  store_tile(sums, buffers, item, corner, m, n, alpha, beta, bias,
             c + get_group_id(1) * ((ulong)m * n), ldc);
}
