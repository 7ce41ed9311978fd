// The arithmetic of the split: a scaled float as high + low / 2^11, both FP16. Plain C++, so that
// the host can test it.
constexpr float low_weight = 0x1p-11F;

// What it takes to undo a row's scaling, and how far its products may be off beyond the usual.
struct alignas(8) RowScale {
  float inverse;
  float doubt;
};

// Each slice of K has a list of scales, with room past the last row for a whole cluster's tiles.
constexpr int scales_per_slice(int rows) { return rows / 2 * 2 + 258; }

// The power of two that takes a row's largest magnitude into [2^14, 2^15). It stops at 2^100, so
// that a sum with one of its two scales undone cannot underflow.
inline int scale_exponent(unsigned largest_bits) {
  const int exponent = 14 - (static_cast<int>(largest_bits >> 23) - 127);
  return exponent < 100 ? exponent : 100;
}

// What is left of a scaled value, raised so that FP16 holds it as far down as it holds `high`.
inline float low_part(float scaled, float high) { return (scaled - high) / low_weight; }

// From 2^-13 up, the halves miss a scaled value by its last bit at most. A smaller one may put
// its product off by 2^-19, which is within one rounding of any sum of 2^5 or more.
inline float doubt_about(float value, float scaled) {
  return value != 0 && fabsf(scaled) < 0x1p-13F ? 0x1p5F : 0;
}

// Undoes the scaling of a sum, and says whether the result can be trusted.
inline bool unscale(float& sum, RowScale row, RowScale column) {
  const bool beyond_doubt = fabsf(sum) >= row.doubt + column.doubt;  // never so for a NaN
  sum = sum * row.inverse * column.inverse;
  return beyond_doubt & (fabsf(sum) <= 0x1.fffffep127F);
}
