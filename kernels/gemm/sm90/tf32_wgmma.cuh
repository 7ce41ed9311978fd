// Sixteen values of k, as three TF32 products by wgmma. One operand is in registers.
#include "kernels/gemm/gpu/tf32_parts.cl"
#include "kernels/gemm/sm90/hopper.cuh"

class Tf32Fragments {
 public:
  // `value(band, i)` gives lane 4g + t the float of row g + 8·band at k = t + 4i.
  template <class Value>
  void split(Value value) {
#pragma unroll
    for (int part = 0; part < 2; ++part) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float whole = value(i % 2, 2 * part + i / 2);
        high_[part][i] = tf32_high(whole);
        low_[part][i] = tf32_low(whole, high_[part][i]);
      }
      settle(high_[part]), settle(low_[part]);
    }
  }

  // Starts on one half of the other operand's lines. The tensor cores truncate as they add, so the
  // small terms go first.
  void multiply(Sums& products, const void* high, const void* low, int half) const {
    const auto part = [&](const void* lines, int i) {
      return describe_operand(lines, 2 * half + i);
    };
    begin_products();
    for (int i = 0; i < 2; ++i) wgmma_async(products, low_[i], part(high, i), i > 0);
    for (int i = 0; i < 2; ++i) wgmma_async(products, high_[i], part(low, i), true);
    for (int i = 0; i < 2; ++i) wgmma_async(products, high_[i], part(high, i), true);
    commit_products();
  }

 private:
  float high_[2][4], low_[2][4];
};
