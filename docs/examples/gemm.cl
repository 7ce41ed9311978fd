// A GEMM for --kernel. Each work-group stages squares of A and B in local memory, and each
// work-item sums ROWS elements of a column of C.

#pragma ladder tune TILE = 16, 32
#pragma ladder tune ROWS = 2, 8
#pragma ladder group_size TILE, TILE / ROWS
#pragma ladder groups ceil(n / TILE), ceil(m / TILE)

__kernel void gemm(GEMM_PARAMETERS) {
  __local real a_tile[TILE][TILE];
  __local real b_tile[TILE][TILE];
  const uint x = get_local_id(0), y = get_local_id(1) * ROWS;
  const uint column = get_global_id(0), row = get_global_id(1) * ROWS;

  real sums[ROWS] = {0};
  for (uint first = 0; first < k; first += TILE) {
    for (int r = 0; r < ROWS; ++r) {
      a_tile[y + r][x] = row + r < m && first + x < k ? A(row + r, first + x) : 0;
      b_tile[y + r][x] = first + y + r < k && column < n ? B(first + y + r, column) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i) {
      for (int r = 0; r < ROWS; ++r) sums[r] += a_tile[y + r][i] * b_tile[i][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int r = 0; r < ROWS; ++r) {
    if (row + r < m && column < n) STORE(row + r, column, sums[r]);
  }
}
