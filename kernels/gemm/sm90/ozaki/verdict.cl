// Decides from the rows' statistics alone whether rounding them keeps float64's bound in every
// element. One group does it, before any product, so a fallback wastes only the pass before it.
//
// In units of a row's and a column's mean magnitudes, with e for `rounding` and s for `spread`:
// rounding moves their product by at most K (e + e' + e e'). Their terms' magnitudes add up to at
// least s + s' - K, since x y >= x + y - 1 between 0 and 1. A row has at least s terms that are not
// zero, so plain arithmetic may round that often, of which reconstruct.cl needs four.
#include "kernels/gemm/sm90/ozaki/scheme.cl"

typedef struct {
  double rounding, spread;
} Worst;

INLINE Worst worst_of(__global const RowScale* scales, uint rows, IN_LOCAL Worst* all) {
  const uint item = get_local_id(0);
  Worst worst = {0, INFINITY};
#pragma unroll 8
  for (uint row = item; row < rows; row += GROUP_SIZE) {
    worst.rounding = fmax(worst.rounding, scales[row].rounding);
    worst.spread = fmin(worst.spread, scales[row].spread);
  }
  for (uint half_of = GROUP_SIZE / 2; half_of > 0; half_of /= 2) {
    if (item >= half_of && item < 2 * half_of) all[item] = worst;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < half_of) {
      worst.rounding = fmax(worst.rounding, all[item + half_of].rounding);
      worst.spread = fmin(worst.spread, all[item + half_of].spread);
    }
  }
  return worst;  // in the first work-item
}

__kernel void verdict(uint m, uint n, uint k, __global const RowScale* scales,
                      __global int* is_trusted, __global ulong* counts) {
  __local Worst of_a[GROUP_SIZE], of_b[GROUP_SIZE];
  const Worst a = worst_of(scales, m, of_a), b = worst_of(scales + m, n, of_b);
  if (get_local_id(0) > 0) return;
  const double error = k * (a.rounding + b.rounding + a.rounding * b.rounding);
  const double roundings = fmax(fmin(a.spread, b.spread) - 4, 0.0);
  *is_trusted = error <= roundings * 0x1p-53 * fmax(a.spread + b.spread - k, 0.0);
  if (counts && !*is_trusted) *counts += (ulong)m * n * k;
}
