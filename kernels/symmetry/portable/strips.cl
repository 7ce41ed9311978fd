// `tuned` for OpenCL on a CPU. A work-item walks along a strip of the lower triangle, one cache
// line tall, and transposes its patches in registers to meet their mirror images.

#include "kernels/symmetry/portable/verdict.cl"
#include "kernels/transpose/portable/patch.cl"

__kernel void strips(uint n, __global const real* a, __global uint* verdict) {
  presume_if_alone(verdict);
  // Long and short strips alternate, so that threads get even shares.
  const uint turn = get_global_id(0);
  const ulong top = (turn % 2 == 0 ? turn / 2 : get_global_size(0) - 1 - turn / 2) * STRIP;
  const ulong bottom = min(top + STRIP, (ulong)n);

  bool differ = false;
  if (bottom == top + STRIP) {
    for (ulong column = 0; column < bottom; column += 4) {
#pragma unroll
      for (uint row = 0; row < STRIP; row += 4) {
        real4 patch[4];
        load_transposed(patch, a + (top + row) * n + column, n);
#pragma unroll
        for (uint i = 0; i < 4; ++i)
          differ |= any(patch[i] != vload4(0, a + (column + i) * n + top + row));
      }
    }
  } else {
    for (ulong column = 0; column < n; ++column) {
      for (ulong row = top; row < n; ++row) differ |= a[row * n + column] != a[column * n + row];
    }
  }
  if (differ) refute(verdict);
}
