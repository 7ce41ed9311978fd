// A group reads a 32 by 32 tile along A's rows into local memory, and writes it along B's rows.
// Only local memory is then crossed against its grain.

#include "kernels/transpose/portable/operands.cl"

#define TILE 32

// `pitch` is the distance between the rows of `tile`.
INLINE void transpose_tile(uint rows, uint columns, __global const real* a, __global real* b,
                           IN_LOCAL real* tile, uint pitch) {
  const uint x = get_local_id(0), y = get_local_id(1);
  const uint tiles_across = (columns + TILE - 1) / TILE;
  const uint top = (uint)get_group_id(0) / tiles_across * TILE;
  const uint left = (uint)get_group_id(0) % tiles_across * TILE;

#pragma unroll
  for (uint step = 0; step < TILE; step += GROUP_ROWS) {
    const uint i = y + step;
    if (top + i < rows && left + x < columns) tile[i * pitch + x] = A(top + i, left + x);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint step = 0; step < TILE; step += GROUP_ROWS) {
    const uint i = y + step;
    if (left + i < columns && top + x < rows) B(left + i, top + x) = tile[x * pitch + i];
  }
}

__kernel GROUP_SHAPE(TILE, GROUP_ROWS, 1) void tiled(TRANSPOSE_PARAMETERS) {
  __local real tile[TILE * TILE];
  transpose_tile(rows, columns, a, b, tile, TILE);
}
