// Writes a group's tile of C. It goes through local memory, so that a warp writes along a row: the
// short pieces that its lanes hold take twice as long wherever they start inside a memory sector.

#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"

// A round moves as many of each work-item's rows as fit in the STAGE_VALUES of local memory. An old
// C that is not read by fours needs so many addresses that registers allow only two.
#define STAGE_PITCH (TILE_N + 4)
#define STAGE_ROWS (STAGE_VALUES / STAGE_PITCH / ITEMS_M)
#define ROUND_ROWS (STAGE_ROWS >= 4 && (WIDTH_C == 4 || !READS_C) ? 4 : STAGE_ROWS >= 2 ? 2 : 1)
#define ROUND_VALUES (ROUND_ROWS * ITEM_N)

typedef struct {
  uint row;
  uint column;
} Place;

// Where a round's value lies in local memory. As in slab.cl, a sum of values has the sum of places.
INLINE Place staged_place(uint value) {
  const Place place = {value / TILE_N, value % TILE_N};
  return place;
}

// The same value's place in the tile, in the round that starts at each work-item's row `r`.
INLINE Place tile_place(uint value, int r) {
  Place place = staged_place(value);
  place.row = place.row / ROUND_ROWS * 4 + place.row % ROUND_ROWS + DEALT(r, ITEMS_M, 4);
  return place;
}

INLINE uint own_first_value(void) { return (uint)get_local_id(0) % GROUP_SIZE * WIDTH_C; }

// From a work-item's run `v` to its next, in rows of C. A pointer steps by that, since an address
// that is worked out anew is long enough to make the compiler branch round each access.
INLINE ulong rows_to_next(int v) {
  return tile_place((v + WIDTH_C) * GROUP_SIZE, 0).row - tile_place(v * GROUP_SIZE, 0).row;
}

// Brings the old C into the cache while the product is computed.
INLINE void prefetch_tile(Place corner, uint m, uint n, __global const real* c, uint ldc) {
  const uint line_values = 128 / sizeof(real);
#pragma unroll
  for (uint turn = 0; turn < ITEM_M * ITEM_N; turn += line_values) {
    const Place place = staged_place((uint)get_local_id(0) * line_values + turn * GROUP_SIZE);
    if (place.row >= TILE_M) continue;
    prefetch(&C(min(corner.row + place.row, m - 1), min(corner.column + place.column, n - 1)), 1);
  }
}

// `item` is the work-item's place among the group's ITEMS_M by ITEMS_N.
INLINE void store_tile(real sums[ITEM_M][ITEM_N], IN_LOCAL real* stage, Place item, Place corner,
                       uint m, uint n, real alpha, real beta, __global const real* bias,
                       __global real* c, uint ldc) {
  const Place own = staged_place(own_first_value());
  const uint row = corner.row + tile_place(own_first_value(), 0).row;
  const uint column = corner.column + own.column;

  const int rows_left = m - row, columns_left = n - column;
  // In bytes, or the compiler would merge this into each round's address, and spill.
  __global char* const own_c = (__global char*)&C(row, column);

#define IS_IN_C(step) ((int)(step).row < rows_left && (int)(step).column < columns_left)

  real terms[ROUND_VALUES + 3] = {0};
#pragma unroll
  for (int v = 0; bias && v < ROUND_VALUES; v += WIDTH_C) {
    const Place step = tile_place(v * GROUP_SIZE, 0);
    load_run(terms + v, bias + min(column + step.column, n - WIDTH_C), WIDTH_C);
  }

#pragma unroll
  for (int r = 0; r < ITEM_M; r += ROUND_ROWS) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int v = 0; v < ROUND_VALUES; v += 4) {
      const uint line = item.row * ROUND_ROWS + v / ITEM_N, s = v % ITEM_N;
      IN_LOCAL real* to = stage + line * STAGE_PITCH + item.column * 4 + s * ITEMS_N;
      // Stored as they are, the sums would be tied to registers whose banks slow the main loop.
      real scaled[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) scaled[i] = alpha * sums[r + v / ITEM_N][s + i];
      STORE_RUN(IN_LOCAL, to, scaled, 4);
    }
    // Any sooner, these would push sums out of the registers.
    real old[ROUND_VALUES + 3] = {0};
    __global real* const first_line =
        (__global real*)(own_c + (ulong)ldc * (uint)(tile_place(0, r).row * sizeof(real)));
    __global real* line = first_line;
#pragma unroll
    for (int v = 0; READS_C && v < ROUND_VALUES; line += rows_to_next(v) * ldc, v += WIDTH_C) {
      const Place step = tile_place(v * GROUP_SIZE, r);
      if (IS_IN_C(step)) load_run(old + v, line + step.column, WIDTH_C);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    real values[ROUND_VALUES + 3];
#pragma unroll
    for (int v = 0; v < ROUND_VALUES; v += WIDTH_C) {
      const Place from = staged_place(v * GROUP_SIZE);
      load_local_run(values + v,
                     stage + (own.row + from.row) * STAGE_PITCH + own.column + from.column,
                     WIDTH_C);
    }
    line = first_line;
#pragma unroll
    for (int v = 0; v < ROUND_VALUES; line += rows_to_next(v) * ldc, v += WIDTH_C) {
      const Place step = tile_place(v * GROUP_SIZE, r);
#pragma unroll
      for (int i = v; i < v + WIDTH_C; ++i)
        values[i] = EPILOGUE(values[i], 1, beta, old[i], terms[i]);
      if (IS_IN_C(step)) STORE_RUN(__global, line + step.column, values + v, WIDTH_C);
    }
  }
}
