// The second half of split-K: add the partial products up, always in the same order, and apply
// alpha, beta and the bias. A work-item does WIDTH neighbouring elements. When the parts are many
// and the elements few, SHARERS work-items divide the parts between them.

#include "kernels/gemm/portable/operands.cl"
#include "kernels/gemm/portable/run.cl"

#define RUNS (GROUP_SIZE / SHARERS)

__kernel void finish_sums(GEMM_PARAMETERS, __global const total* partial_sums, uint count) {
  __local total shared_sums[WIDTH][GROUP_SIZE];
  const uint item = get_local_id(0), sharer = item / RUNS;
  const ulong elements = (ulong)m * n;
  const ulong first = (get_group_id(0) * RUNS + item % RUNS) * WIDTH;
  const bool finishes = sharer == 0 && first < elements;
  real old[4] = {0, 0, 0, 0}, terms[4] = {0, 0, 0, 0};
  if (finishes && beta != 0) load_run(old, c + first, WIDTH);
  if (finishes && bias) load_run(terms, bias + first % n, WIDTH);
  wait_for_previous_kernel();

  total sums[4] = {0, 0, 0, 0};
#pragma unroll 8
  for (uint part = first < elements ? sharer : count; part < count; part += SHARERS) {
    total values[4];
    LOAD_RUN(__global, values, partial_sums + part * elements + first, WIDTH)
    for (int i = 0; i < WIDTH; ++i) sums[i] += values[i];
  }
  if (SHARERS > 1) {
    for (int i = 0; i < WIDTH; ++i) shared_sums[i][item] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (!finishes) return;

  for (int i = 0; i < WIDTH; ++i) {
    for (int other = 1; other < SHARERS; ++other) sums[i] += shared_sums[i][item + other * RUNS];
    sums[i] = alpha * sums[i] + ((total)beta * old[i] + terms[i]);
  }
  STORE_RUN(__global, c + first, sums, WIDTH)
}
