// In a batch of tiny matrices, a work-group's tile would be mostly empty. So a group takes several
// strips, of ITEM_ROWS rows of a C each, and a work-item one column of a strip. It reads B and
// writes C directly. The strip's rows of A, which all its work-items need, go through local memory.

#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"

#define WIDTH (ITEM_ROWS < 4 ? ITEM_ROWS : 4)

__kernel void direct(GEMM_PARAMETERS, uint group_strips) {
  __local real lines[LINES * PITCH] ALIGNED(32);  // a line is one column of a strip of A
  const uint own = (uint)get_local_id(0) / n, column = (uint)get_local_id(0) % n;
  const uint strips = (m + ITEM_ROWS - 1) / ITEM_ROWS;  // of each matrix
  const ulong strip = get_group_id(0) * group_strips + own, matrix = strip / strips;
  const uint top = (strip - matrix * strips) * ITEM_ROWS;
  const bool has_work = own < group_strips && matrix < batch.count;
  GO_TO(matrix);

  // Past the edge the last row is read again, and those sums are never stored.
  for (uint i = column; has_work && i < k; i += n) {
    real values[ITEM_ROWS + 3];
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; ++r) values[r] = widen(A(min(top + r, m - 1), i));
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; r += WIDTH)
      STORE_RUN(IN_LOCAL, lines + (own * k + i) * PITCH + r, values + r, WIDTH);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!has_work) return;

  real sums[ITEM_ROWS] = {0};
#pragma unroll 8
  for (uint i = 0; i < k; ++i) {
    const real factor = widen(B(i, column));
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; r += WIDTH) {
      real run[4];
      load_local_run(run, lines + (own * k + i) * PITCH + r, WIDTH);
      for (int j = 0; j < WIDTH; ++j) sums[r + j] += run[j] * factor;
    }
  }
#pragma unroll
  for (int r = 0; r < ITEM_ROWS; ++r)
    sums[r] = EPILOGUE(sums[r], alpha, beta, widen(C(min(top + r, m - 1), column)), BIAS(column));
#pragma unroll
  for (int r = 0; r < ITEM_ROWS; ++r) {
    if (top + r < m) C(top + r, column) = narrow(sums[r]);
  }
}
