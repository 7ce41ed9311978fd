// Float32 division without a branch, for NVIDIA's GPUs. Their own calls a subroutine for every
// zero, infinity and NaN. One correction of an approximate quotient nearly always rounds as IEEE
// does.
INLINE float divide(float x, float y) {
  // The hardware's reciprocal can neither take nor give a subnormal.
  const float scale = fabs(y) > 0x1p126f ? 0.25f : fabs(y) < 0x1p-126f ? 0x1p24f : 1.0f;
  x *= scale;
  y *= scale;
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(y));
  const float rough = x * reciprocal;
  const float corrected = fma(fma(-y, rough, x), reciprocal, rough);
  // A zero, an infinity or a NaN was right before the correction.
  return fabs(corrected) > 0 ? corrected : rough;
}
