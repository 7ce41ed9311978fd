// On a CPU a work-group is one thread, and a barrier breaks its loops apart. So a group here is a
// single work-item that works as a CPU library would: it packs a block of B into panels, and holds
// a tile of C, ROWS by VECTORS vectors of LANES, in registers.

#include "kernels/gemm/portable/operands.cl"

#define JOINED(name, lanes) name##lanes
#define WITH_LANES(name, lanes) JOINED(name, lanes)
#define load_vector WITH_LANES(vload, LANES)
#define store_vector WITH_LANES(vstore, LANES)
#if REAL_IS_DOUBLE
typedef WITH_LANES(double, LANES) Vector;
#else
typedef WITH_LANES(float, LANES) Vector;
#endif

// GEMM_PARAMETERS without `restrict`, which Oclgrind cannot simulate in a helper.
#define OPERAND_PARAMETERS                                                                       \
  uint m, uint n, uint k, real alpha, real beta, __global const real *a, __global const real *b, \
      __global const real *bias, __global real *c
#define OPERANDS m, n, k, alpha, beta, a, b, bias, c

#define WIDTH (VECTORS * LANES)
#define PANEL_SIZE ((DEPTH + 1) * VECTORS)  // the spare row keeps panels in different cache sets

// Copies `depth` rows and `width` columns of op(B), filling the last panel with zeros.
INLINE void pack(OPERAND_PARAMETERS, __local Vector* panels, uint term, uint depth, uint left,
                 uint width) {
  const uint whole = TRANS_B ? 0 : width / WIDTH;
  for (uint i = 0; i < depth; ++i) {
    for (uint panel = 0; panel < whole; ++panel) {
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) {
        panels[panel * PANEL_SIZE + i * VECTORS + v] =
            load_vector(v, &B(term + i, left + panel * WIDTH));
      }
    }
  }
  for (uint first = whole * WIDTH; first < width; first += WIDTH) {
    __local Vector* panel = panels + first / WIDTH * PANEL_SIZE;
    const uint columns = min((uint)WIDTH, width - first);
    for (uint i = 0; columns < WIDTH && i < depth * VECTORS; ++i) panel[i] = 0;
    for (uint i = 0; i < depth; ++i) {
      __local real* row = (__local real*)(panel + i * VECTORS);
      for (uint j = 0; j < columns; ++j) row[j] = B(term + i, left + first + j);
    }
  }
}

// Adds the sums in a tile's first `rows` and `columns` to C.
INLINE void store_tile(OPERAND_PARAMETERS, Vector sums[ROWS][VECTORS], uint top, uint rows,
                       uint left, uint columns) {
  if (rows == ROWS && columns == WIDTH) {
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) {
        Vector addend = bias ? load_vector(v, bias + left) : (Vector)0;
        if (beta != 0) addend += beta * load_vector(v, &C(top + r, left));
        store_vector(alpha * sums[r][v] + addend, v, &C(top + r, left));
      }
    }
    return;
  }
  real edge[ROWS][WIDTH];
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) store_vector(sums[r][v], v, edge[r]);
  }
  for (uint r = 0; r < rows; ++r) {
    for (uint j = 0; j < columns; ++j) STORE(top + r, left + j, edge[r][j]);
  }
}

// Multiplies ROWS rows of op(A) from `top` by all the panels.
INLINE void multiply_strip(OPERAND_PARAMETERS, __local const Vector* panel, uint term, uint depth,
                           uint top, uint rows, uint left, uint width) {
  // Rows past the last repeat it, and are not stored.
#define ROW_OF_A(r, i) A(top + min((uint)(r), rows - 1), term + (ulong)(i))
#if TRANS_A
  real strip[DEPTH][ROWS];
  for (uint i = 0; i < depth; ++i) {
#pragma unroll
    for (int r = 0; r < ROWS; ++r) strip[i][r] = ROW_OF_A(r, i);
  }
#define FACTOR(r, i) strip[i][r]
#else
#define FACTOR ROW_OF_A
#endif

  for (uint first = 0; first < width; first += WIDTH, panel += PANEL_SIZE) {
    Vector sums[ROWS][VECTORS] = {0};
#pragma unroll 2
    for (size_t i = 0; i < depth; ++i) {
#pragma unroll
      for (int r = 0; r < ROWS; ++r) {
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) sums[r][v] += FACTOR(r, i) * panel[i * VECTORS + v];
      }
    }
    store_tile(OPERANDS, sums, top, rows, left + first, min((uint)WIDTH, width - first));
  }
}

// A work-item has `part_m` rows and `part_n` columns of C, at most PANELS panels.
__kernel GROUP_SHAPE(1, 1, 1) void panels(GEMM_PARAMETERS, uint part_m, uint part_n) {
  __local Vector block[PANELS * PANEL_SIZE];
  const uint left = get_group_id(0) * part_n, width = min(part_n, n - left);
  const uint first_row = get_group_id(1) * part_m, end = min(first_row + part_m, m);

  uint term = 0;
  do {  // once even if K is 0, for beta and the bias
    const uint depth = min((uint)DEPTH, k - term);
    pack(OPERANDS, block, term, depth, left, width);
    for (uint top = first_row; top < end; top += ROWS) {
      multiply_strip(OPERANDS, block, term, depth, top, min((uint)ROWS, end - top), left, width);
    }
    beta = 1;  // later blocks add to what this one left in C
    bias = 0;
  } while ((term += DEPTH) < k);
}
