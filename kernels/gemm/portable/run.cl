// Runs of 1, 2 or 4 neighbouring values, moved in one access. A run is aligned to its own size.
// `width` is a constant wherever these are used.

#include "kernels/gemm/portable/operands.cl"

INLINE void load_run(real* values, __global const real* from, int width) {
  if (width == 4) {
    const real4 run = *(__global const real4*)from;
    values[0] = run.x, values[1] = run.y, values[2] = run.z, values[3] = run.w;
  } else if (width == 2) {
    const real2 run = *(__global const real2*)from;
    values[0] = run.x, values[1] = run.y;
  } else {
    values[0] = *from;
  }
}

// A macro, since OpenCL 1.2 has no pointer that serves both global and local memory.
#define STORE_RUN(space, to, values, width)                                               \
  if ((width) == 4) {                                                                     \
    *(space real4*)(to) = make_real4((values)[0], (values)[1], (values)[2], (values)[3]); \
  } else if ((width) == 2) {                                                              \
    *(space real2*)(to) = make_real2((values)[0], (values)[1]);                           \
  } else {                                                                                \
    *(to) = (values)[0];                                                                  \
  }

// Writes a run of the result, given its sums over K.
INLINE void store_results(GEMM_PARAMETERS, uint row, uint column, const real* sums, int width) {
  real results[4];
#pragma unroll
  for (int i = 0; i < width; ++i) results[i] = alpha * sums[i] + ADDEND(row, column + i);
  STORE_RUN(__global, &C(row, column), results, width)
}
