// Local memory has 32 banks, so a column of a tile 32 wide lies in one bank and is read one element
// at a time. One element of padding in each row spreads it over all of them.

#include "kernels/transpose/portable/tiled.cl"

__kernel GROUP_SHAPE(TILE, GROUP_ROWS, 1) void padded(TRANSPOSE_PARAMETERS) {
  __local real tile[TILE * (TILE + 1)];
  transpose_tile(rows, columns, a, b, tile, TILE + 1);
}
