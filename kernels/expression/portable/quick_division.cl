// Float32 division without a branch, for NVIDIA's GPUs. Their own calls a subroutine for every
// zero, infinity and NaN. One correction of an approximate quotient nearly always rounds as IEEE
// does.
INLINE float divide(float x, float y) {
  // The hardware's reciprocal can neither take nor give a subnormal, so halve y's exponent. That
  // never takes y across 1, so x overflows or underflows only if the quotient does.
  const float scale = as_float(((~as_uint(y) & 0x7f000000) >> 1) + 0x1f800000);
  x *= scale;
  y *= scale;
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(y));
  const float rough = x * reciprocal;
  const float rest = fma(-y, rough, x);
  // A zero, an infinity or a NaN is right as it is.
  return fabs(rest) < fabs(x) ? fma(rest, reciprocal, rough) : rough;
}
