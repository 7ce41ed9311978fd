// A group reads a tile and its mirror image, both along their rows, and they meet in local memory.
// So A is read once, and nothing is written but the verdict.

#include "kernels/symmetry/portable/verdict.cl"

#define GROUP_ROWS (GROUP_SIZE / TILE)
#define STEPS (TILE / GROUP_ROWS)

// A work-item's part of a tile. What lies outside A reads as 0, and so does its mirror image.
INLINE void load_tile(real* values, __global const real* a, uint n, uint row, uint column) {
  a += (ulong)row * n + column;
#pragma unroll
  for (uint i = 0; i < STEPS; ++i) {
    values[i] = row + i * GROUP_ROWS < n && column < n ? a[(ulong)i * GROUP_ROWS * n] : 0;
  }
}

__kernel GROUP_SHAPE(GROUP_SIZE, 1, 1) void tuned(uint n, __global const real* restrict a,
                                                  __global uint* verdict) {
  __local real tile[TILE][TILE + 1];
  presume_if_alone(verdict);

  // Going half way round each row of tiles, from the diagonal, meets every pair.
  const uint tiles = (n + TILE - 1) / TILE, pairs_a_row = tiles / 2 + 1;
  const uint tile_row = (uint)get_group_id(0) / pairs_a_row;
  const uint top = tile_row * TILE;
  const uint left = (tile_row + (uint)get_group_id(0) % pairs_a_row) % tiles * TILE;
  const uint x = (uint)get_local_id(0) % TILE, y = (uint)get_local_id(0) / TILE;

  real values[STEPS], mirrored[STEPS];
  load_tile(values, a, n, top + y, left + x);
  load_tile(mirrored, a, n, left + y, top + x);
#pragma unroll
  for (uint i = 0; i < STEPS; ++i) tile[y + i * GROUP_ROWS][x] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  bool differ = false;
#pragma unroll
  for (uint i = 0; i < STEPS; ++i) differ |= tile[x][y + i * GROUP_ROWS] != mirrored[i];
  if (differ) refute(verdict);
}
