// For OpenCL on a CPU, where local memory is only more memory: a 4 by 4 patch is transposed in
// registers. Its rows are `stride` apart, and need no alignment.

INLINE void load_transposed(real4* columns, __global const real* patch, ulong stride) {
  const real4 r0 = vload4(0, patch), r1 = vload4(0, patch + stride);
  const real4 r2 = vload4(0, patch + 2 * stride), r3 = vload4(0, patch + 3 * stride);
  columns[0] = (real4)(r0.x, r1.x, r2.x, r3.x);
  columns[1] = (real4)(r0.y, r1.y, r2.y, r3.y);
  columns[2] = (real4)(r0.z, r1.z, r2.z, r3.z);
  columns[3] = (real4)(r0.w, r1.w, r2.w, r3.w);
}
