// `tuned` for OpenCL on a CPU. A work-item walks down a block in strips one cache line of B tall,
// so that it finishes each line before another can evict it.

#include "kernels/transpose/portable/operands.cl"
#include "kernels/transpose/portable/patch.cl"

#define STRIP (64 / sizeof(real))

__kernel void strips(TRANSPOSE_PARAMETERS) {
  const uint across = (columns + BLOCK - 1) / BLOCK;
  const uint first = get_global_id(0) / across * BLOCK, left = get_global_id(0) % across * BLOCK;
  const uint right = min(left + BLOCK, columns);

  for (uint top = first; top < min(first + BLOCK, rows); top += STRIP) {
    uint column = left;
    for (; top + STRIP <= rows && column + 4 <= right; column += 4) {
      real4 patches[STRIP / 4][4];
#pragma unroll
      for (uint p = 0; p < STRIP / 4; ++p)
        load_transposed(patches[p], &A(top + 4 * p, column), columns);
#pragma unroll
      for (uint i = 0; i < 4; ++i) {
#pragma unroll
        for (uint p = 0; p < STRIP / 4; ++p) vstore4(patches[p][i], p, &B(column + i, top));
      }
    }
    for (; column < right; ++column) {
      for (uint row = top; row < min(top + (uint)STRIP, rows); ++row)
        B(column, row) = A(row, column);
    }
  }
}
