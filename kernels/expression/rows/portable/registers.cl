// A row is read once, into the registers of a team that is as large as the row needs, and every
// pass works on it there. A row that is too long for one group is held by PARTS of them.
#define STRIDE (PARTS * TEAM)
#include "common/portable/prefetch.cl"
#include "kernels/expression/rows/portable/fragment.cl"
#include "kernels/expression/rows/portable/parts.cl"

// While groups wait for each other, they keep the memory busy with a share of the rows to come.
INLINE void fetch_ahead(__global const real* matrix, ulong first, ulong end) {
#if AHEAD > 0
  const uint step = 64 / sizeof(real);  // what one prefetch brings
  if (first + AHEAD + TEAM * HELD > end) return;
  UNROLLED for (int i = 0; i < HELD; i += step) {
    const uint at = i * TEAM + own_lane() * step;
    if (at < TEAM * HELD) PREFETCH_TO_L2(matrix + first + AHEAD + at);
  }
#endif
}
#define FETCH_AHEAD(k) fetch_ahead(array##k, (row * columns) + part * TEAM * HELD, rows * columns);

__kernel GROUP_SHAPE(GROUP, 1, RESIDENT) void registers(ulong rows, ulong columns,
                                                        __global real* result EACH_ARRAY(PARAMETER),
                                                        __global ulong* mail) {
  __local real scratch[2][SCRATCH];
  const uint part = (uint)get_group_id(0) % PARTS;
  const ulong wanted_row = (ulong)((uint)get_group_id(0) / PARTS) * TEAMS + own_team();
  const ulong row = min(wanted_row, rows - 1);  // a spare team must still come to the barriers
  const ulong column = 0;

  Fragment own;
  own.length = columns / WIDTH;
  // Starting early, at a multiple of ALIGNMENT elements, keeps a warp's accesses to whole lines.
  own.first = (int)(part * TEAM + own_lane()) - (int)(row * columns % ALIGNMENT / WIDTH);
  LOAD_MATRICES;
  EACH_COLUMN_VECTOR(LOAD_COLUMN_VECTOR);
#if PARTS > 1 && FOLDS > 0
  const Exchange exchange = open_exchange(mail, wanted_row, part);
#endif
  EACH_MATRIX(FETCH_AHEAD);

  UNROLLED for (int pass = 0; pass < PASSES; ++pass) {
    LOAD_ROW_VECTORS;
    FOR_EACH_FOLD_OF(pass) {
      real total = across_team(fold, fold_fragment(fold, &own), scratch[0]);
#if PARTS > 1 && FOLDS > 0
      total = across_team(fold, total_of_part(exchange, fold, total), scratch[1]);
#endif
      broadcast(&own, ARRAYS + fold, total);
    }
    end_pass(&own, pass);
  }

  if (wanted_row >= rows) return;
#if ONE_VALUE_A_ROW
  if (part == PARTS - 1 && own_lane() == 0) result[row] = formula(own.x[0]);
#else
  COMPUTE_RESULTS;
  FOR_EACH_VECTOR store(&own, v, result + row * columns);
#endif
}
