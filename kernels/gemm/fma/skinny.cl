// When C has only a few rows or columns, the work is reading the other operand once. So skip local
// memory on the way in: every work-item streams its share of that long operand into registers, and
// the work-items that share a line add up their sums at the end.
//
// A "line" is a row of op(A) or a column of op(B). The short operand has SHORT_LINES of them. A
// group is LINE_ITEMS by DEPTH_ITEMS, and a work-item takes ITEM_LINES lines of the long operand.

#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"

#if A_IS_SHORT
#define LONG_LINES n
#define LONG_STRIDE ldb
#define SHORT_STRIDE lda
#define LONG(line, i) B(i, line)
#define LONG_K_MAJOR TRANS_B
#define SHORT(line, i) A(line, i)
#define SHORT_K_MAJOR !TRANS_A
#else
#define LONG_LINES m
#define LONG_STRIDE lda
#define SHORT_STRIDE ldb
#define LONG(line, i) A(line, i)
#define LONG_K_MAJOR !TRANS_A
#define SHORT(line, i) B(i, line)
#define SHORT_K_MAJOR TRANS_B
#endif

#define GROUP_SIZE (LINE_ITEMS * DEPTH_ITEMS)
#define GROUP_LINES (LINE_ITEMS * ITEM_LINES)
// A run of the long operand is WIDTH values, which differ either in their line or in k.
#define RUN_LINES (LONG_K_MAJOR ? 1 : WIDTH)
#define RUN_DEPTH (LONG_K_MAJOR ? WIDTH : 1)
#define STEP (DEPTH_ITEMS * RUN_DEPTH)
// What a run is multiplied by: a run along k of each short line.
#define FACTORS (SHORT_LINES * RUN_DEPTH)
#define FACTOR_COLUMNS (SHORT_K_MAJOR ? RUN_DEPTH : SHORT_LINES)  // as they lie in memory
#define FACTOR(line, i) (SHORT_K_MAJOR ? (line) * RUN_DEPTH + (i) : (i) * SHORT_LINES + (line))

// The group's elements of C, numbered in the order of memory.
#define RESULTS (GROUP_LINES * SHORT_LINES)
#define RESULT(long_line, short_line) \
  (A_IS_SHORT ? (short_line) * GROUP_LINES + (long_line) : (long_line) * SHORT_LINES + (short_line))
#define ROW(result) (A_IS_SHORT ? (result) / GROUP_LINES : first_line + (result) / SHORT_LINES)
#define COLUMN(result) (A_IS_SHORT ? first_line + (result) % GROUP_LINES : (result) % SHORT_LINES)
#define IS_IN_C(result) ((result) < RESULTS && ROW(result) < m && COLUMN(result) < n)
#define OWN_RESULTS ((RESULTS - 1) / GROUP_SIZE + 1)
// One work-item adds up no more sums than this.
#define FAN (DEPTH_ITEMS < 16 ? DEPTH_ITEMS : 16)

__kernel GROUP_SHAPE(GROUP_SIZE, 1, RESIDENT) void skinny(GEMM_PARAMETERS, uint split_depth) {
  __local total shared_sums[DEPTH_ITEMS][RESULTS | 1];
  __global total* const partial_sums = (__global total*)c + ORIGIN(c, GRID_MATRIX);
  GO_TO(GRID_MATRIX);
  if (SHORT_IS_PACKED) SHORT_STRIDE = SHORT_LINES;  // a constant

  // Neighbouring work-items read neighbouring runs of the long operand.
  const uint item = (uint)get_local_id(0) % GROUP_SIZE;  // so that the compiler knows its range
  const uint depth_item = LONG_K_MAJOR ? item % DEPTH_ITEMS : item / LINE_ITEMS;
  const uint own_line = (LONG_K_MAJOR ? item / DEPTH_ITEMS : item % LINE_ITEMS) * RUN_LINES;
  const uint first_line = (uint)get_group_id(0) * GROUP_LINES;
  const uint first_k = (uint)get_group_id(1) * split_depth;
  const uint end_k = first_k + min(split_depth, k - first_k);

  // Asked for now, these arrive with the operands.
  real old[OWN_RESULTS], terms[OWN_RESULTS];
#pragma unroll
  for (int turn = 0; turn < OWN_RESULTS; ++turn) {
    const uint result = item + turn * GROUP_SIZE;
    old[turn] = READS_C && IS_IN_C(result) ? C(ROW(result), COLUMN(result)) : 0;
    terms[turn] = bias && IS_IN_C(result) ? bias[COLUMN(result)] : 0;
  }

  // Pointers, since with an index along K the compiler would work out each address from scratch.
  const uint own_k = first_k + depth_item * RUN_DEPTH, line = first_line + own_line;
  __global const real *long_at = &LONG(line, own_k), *short_at = &SHORT(0, own_k);
  const ulong lines_apart = LINE_ITEMS * (ulong)(LONG_K_MAJOR ? LONG_STRIDE : 1);

  total sums[ITEM_LINES][SHORT_LINES] = {{0}};
  int left = end_k - own_k;
  do {
    // All of these loads are under way before the first is needed.
    real values[STEPS][ITEM_LINES * RUN_DEPTH + 3] = {{0}}, factors[STEPS][FACTORS + 3] = {{0}};
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
#pragma unroll
      for (int r = 0; r < ITEM_LINES; r += RUN_LINES) {
        if (step * STEP < left && line + r * LINE_ITEMS < LONG_LINES)
          load_run(&values[step][r * RUN_DEPTH], long_at + r * lines_apart, WIDTH);
      }
#pragma unroll
      for (int f = 0; f < FACTORS; f += FACTOR_WIDTH) {
        const ulong offset = (ulong)(f / FACTOR_COLUMNS) * SHORT_STRIDE + f % FACTOR_COLUMNS;
        if (step * STEP < left) load_run(&factors[step][f], short_at + offset, FACTOR_WIDTH);
      }
      long_at += STEP * (ulong)(LONG_K_MAJOR ? 1 : LONG_STRIDE);
      short_at += STEP * (ulong)(SHORT_K_MAJOR ? 1 : SHORT_STRIDE);
    }
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
#pragma unroll
      for (int v = 0; v < ITEM_LINES * RUN_DEPTH; ++v) {
#pragma unroll
        for (int s = 0; s < SHORT_LINES; ++s) {
          sums[v / RUN_DEPTH][s] +=
              (total)values[step][v] * factors[step][FACTOR(s, v % RUN_DEPTH)];
        }
      }
    }
  } while ((left -= STEPS * STEP) > 0);

#pragma unroll
  for (int r = 0; r < ITEM_LINES; ++r) {
#pragma unroll
    for (int s = 0; s < SHORT_LINES; ++s)
      shared_sums[depth_item][RESULT(own_line + DEALT(r, LINE_ITEMS, RUN_LINES), s)] = sums[r][s];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (DEPTH_ITEMS > FAN) {
    for (uint task = item; task < FAN * RESULTS; task += GROUP_SIZE) {
      total sum = 0;
#pragma unroll
      for (int i = 0; i < DEPTH_ITEMS; i += FAN) sum += shared_sums[i + task % FAN][task / FAN];
      shared_sums[task % FAN][task / FAN] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int turn = 0; turn < OWN_RESULTS; ++turn) {
    const uint result = item + turn * GROUP_SIZE;
    if (!IS_IN_C(result)) continue;
#if F64_SUMS && defined(__CUDA_ARCH__)
    // Or these would be widened where they are loaded, and the operands would wait for that.
    asm volatile("" : "+f"(old[turn]), "+f"(terms[turn]));
#endif
    total sum = 0;
#pragma unroll
    for (int i = 0; i < FAN; ++i) sum += shared_sums[i][result];
    if (get_num_groups(1) > 1)
      partial_sums[(get_group_id(1) * m + ROW(result)) * n + COLUMN(result)] = sum;
    else
      C(ROW(result), COLUMN(result)) = EPILOGUE(sum, alpha, (total)beta, old[turn], terms[turn]);
  }
}
