// For OpenCL on a CPU: a work-item computes sixteen elements as one OpenCL vector, so the formula
// becomes SIMD code and calls the vector forms of the math functions.

INLINE number load(__global const real* from, ulong left) {
  if (left >= 16) return vload16(0, from);
  real lanes[16];
  for (uint lane = 0; lane < 16; ++lane) lanes[lane] = from[lane < left ? lane : 0];
  return vload16(0, lanes);
}

#define LOAD(k) load(array##k + i, count - i),

__kernel void simd(ulong count, __global real* result EACH_ARRAY(PARAMETER)) {
  const ulong i = 16 * (ulong)get_global_id(0);
  if (i >= count) return;
  const number x[] = {EACH_ARRAY(LOAD) zero};
  const number value = formula(x);
  if (count - i >= 16) {
    vstore16(value, 0, result + i);
  } else {
    real lanes[16];
    vstore16(value, 0, lanes);
    for (uint lane = 0; lane < count - i; ++lane) result[i + lane] = lanes[lane];
  }
}
