// The second half of split-K: add the partial products up, always in the same order, and apply
// alpha, beta and the bias. A work-item does WIDTH neighbouring elements.

#include "kernels/gemm/portable/run.cl"

__kernel void finish_sums(GEMM_PARAMETERS, __global const real* partial_sums, uint count) {
  const ulong elements = (ulong)m * n;
  const ulong first = get_global_id(0) * WIDTH;
  const uint row = first / n, column = first % n;
  wait_for_previous_kernel();
  if (first >= elements) return;

  real sums[4] = {0, 0, 0, 0};
#pragma unroll 8
  for (uint part = 0; part < count; ++part) {
    real terms[4];
    load_run(terms, partial_sums + part * elements + first, WIDTH);
    for (int i = 0; i < WIDTH; ++i) sums[i] += terms[i];
  }
  store_results(GEMM_ARGUMENTS, row, column, sums, WIDTH);
}
