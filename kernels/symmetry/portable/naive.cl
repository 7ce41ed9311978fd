// Each work-item of the lower triangle compares its element with the mirrored one. There is no
// transpose to write, but the mirrored reads each go to a row of their own.

#include "kernels/symmetry/portable/verdict.cl"

__kernel void naive(uint n, __global const real* a, __global uint* verdict) {
  presume_if_alone(verdict);
  barrier(CLK_GLOBAL_MEM_FENCE);
  const ulong row = get_global_id(0) / n, column = get_global_id(0) % n;
  if (row < n && column <= row && a[row * n + column] != a[column * n + row]) refute(verdict);
}
