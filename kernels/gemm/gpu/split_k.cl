// The second half of split-K: add the partial products up, always in the same order, and apply the
// epilogue. A work-item does WIDTH neighbouring elements. When the parts are many and the elements
// few, SHARERS work-items divide the parts between them.

#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"

#define RUNS (GROUP_SIZE / SHARERS)

// In floats, the last few additions would be most of a long sum's error.
#if F64_AT_THE_END
typedef double whole;
#else
typedef total whole;
#endif

__kernel void split_k(GEMM_PARAMETERS, __global const total* partial_sums, uint count) {
  __local total shared_sums[WIDTH][GROUP_SIZE];
  GO_TO(GRID_MATRIX);
  const uint item = get_local_id(0), sharer = item / RUNS;
  const ulong elements = (ulong)m * n;
  const ulong first = (get_group_id(0) * RUNS + item % RUNS) * WIDTH;
  const uint row = first / n, column = first % n;
  const bool finishes = sharer == 0 && first < elements;
  element values[4] = {0, 0, 0, 0}, terms[4] = {0, 0, 0, 0};
  if (finishes && READS_C) LOAD_RUN(__global, values, &C(row, column), WIDTH);
  if (finishes && bias) LOAD_RUN(__global, terms, bias + column, WIDTH);
  wait_for_previous_kernel();

  partial_sums += GRID_MATRIX * elements * count + sharer * elements + first;
  total sums[4] = {0, 0, 0, 0};
  for (uint next = first < elements ? sharer : count; next < count; next += AT_ONCE * SHARERS) {
    // Loads go first, or each would wait for the one before it.
    total parts[AT_ONCE][4] = {{0}};
#pragma unroll
    for (int j = 0; j < AT_ONCE; ++j, partial_sums += SHARERS * elements) {
      if (j * SHARERS < count - next) LOAD_RUN(__global, parts[j], partial_sums, WIDTH);
    }
#pragma unroll
    for (int j = 0; j < AT_ONCE * WIDTH; ++j) sums[j % WIDTH] += parts[j / WIDTH][j % WIDTH];
  }
  if (SHARERS > 1) {
    for (int i = 0; i < WIDTH; ++i) shared_sums[i][item] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (!finishes) return;

  for (int i = 0; i < WIDTH; ++i) {
    whole sum = sums[i];
    for (int other = 1; other < SHARERS; ++other) sum += shared_sums[i][item + other * RUNS];
    values[i] = narrow(EPILOGUE(sum, alpha, (whole)beta, widen(values[i]), widen(terms[i])));
  }
  STORE_RUN(__global, &C(row, column), values, WIDTH);
}
