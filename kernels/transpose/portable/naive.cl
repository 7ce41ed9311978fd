// One work-item for each element, in as many groups as it takes. Neighbours read neighbouring
// elements, but each writes to a row of its own.

#include "kernels/transpose/portable/operands.cl"

__kernel void naive(TRANSPOSE_PARAMETERS) {
  const ulong row = get_global_id(0) / columns, column = get_global_id(0) % columns;
  if (row < rows) B(column, row) = A(row, column);
}
