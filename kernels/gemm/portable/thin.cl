// When C has only a few rows or columns, the work is reading the other operand once. So skip local
// memory on the way in: every work-item streams its share of that long operand into registers, and
// the work-items that share a line add up their sums at the end.
//
// A "line" is a row of op(A) or a column of op(B). The thin operand has THIN of them. A group is
// LINE_ITEMS by DEPTH_ITEMS, and a work-item takes ITEM_LINES lines of the long operand.

#include "kernels/gemm/portable/operands.cl"
#include "kernels/gemm/portable/run.cl"

#if A_IS_THIN
#define LONG_LINES n
#define SHORT_LINES m
#define LONG(line, i) B(i, line)
#define LONG_ALONG_K TRANS_B
#define SHORT(line, i) A(line, i)
#define SHORT_ALONG_K !TRANS_A
#define STORE_SUM(long_line, thin_line, sum) STORE(thin_line, long_line, sum)
#else
#define LONG_LINES m
#define SHORT_LINES n
#define LONG(line, i) A(line, i)
#define LONG_ALONG_K !TRANS_A
#define SHORT(line, i) B(i, line)
#define SHORT_ALONG_K TRANS_B
#define STORE_SUM(long_line, thin_line, sum) STORE(long_line, thin_line, sum)
#endif

#define GROUP_SIZE (LINE_ITEMS * DEPTH_ITEMS)
#define SHORT_WIDTH (SHORT_ALONG_K || THIN % 2 ? 1 : THIN % 4 ? 2 : 4)
#define LINE(r) (first_line + DEALT(r, LINE_ITEMS, LONG_WIDTH))
#define FOR_EACH_SUM(action)                                     \
  _Pragma("unroll") for (int r = 0; r < ITEM_LINES; ++r) {       \
    _Pragma("unroll") for (int s = 0; s < THIN; ++s) { action; } \
  }

__kernel GROUP_SHAPE(GROUP_SIZE, 1, 2) void thin(GEMM_PARAMETERS, uint part_k) {
  __local real shared_sums[ITEM_LINES][THIN][GROUP_SIZE];
  SHORT_LINES = THIN;  // so that its stride is a constant
  c += get_group_id(1) * ((ulong)m * n);

  // Neighbouring work-items read neighbouring values of the long operand.
  const uint item = get_local_id(0);
  const uint depth_item = LONG_ALONG_K ? item % DEPTH_ITEMS : item / LINE_ITEMS;
  const uint line_item = LONG_ALONG_K ? item / DEPTH_ITEMS : item % LINE_ITEMS;
  const uint first_line = (uint)get_group_id(0) * LINE_ITEMS * ITEM_LINES + line_item * LONG_WIDTH;
  const uint first_k = (uint)get_group_id(1) * part_k;
  const uint end_k = first_k + min(part_k, k - first_k);

  real sums[ITEM_LINES][THIN] = {{0}};
  for (uint batch = first_k + depth_item; batch < end_k; batch += BATCH * DEPTH_ITEMS) {
    // All of a batch's loads are under way before the first is needed.
    real values[BATCH][ITEM_LINES + 3] = {{0}}, factors[BATCH][THIN + 3] = {{0}};
#pragma unroll
    for (int step = 0; step < BATCH; ++step) {
      const uint i = batch + step * DEPTH_ITEMS;
      if (i >= end_k) continue;
#pragma unroll
      for (int r = 0; r < ITEM_LINES; r += LONG_WIDTH) {
        load_run(&values[step][r], &LONG(min(LINE(r), LONG_LINES - LONG_WIDTH), i), LONG_WIDTH);
      }
#pragma unroll
      for (int s = 0; s < THIN; s += SHORT_WIDTH)
        load_run(&factors[step][s], &SHORT(s, i), SHORT_WIDTH);
    }
#pragma unroll
    for (int step = 0; step < BATCH; ++step) {
      FOR_EACH_SUM(sums[r][s] += values[step][r] * factors[step][s]);
    }
  }

  // In each round, the upper half of those that are left hand their sums to the lower half.
#pragma unroll
  for (uint left = DEPTH_ITEMS / 2; left > 0; left /= 2) {
    if (depth_item / left == 1) FOR_EACH_SUM(shared_sums[r][s][item] = sums[r][s]);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint partner = item + left * (LONG_ALONG_K ? 1 : LINE_ITEMS);
    if (depth_item < left) FOR_EACH_SUM(sums[r][s] += shared_sums[r][s][partner]);
  }

  if (depth_item == 0) FOR_EACH_SUM(if (LINE(r) < LONG_LINES) STORE_SUM(LINE(r), s, sums[r][s]));
}
