// The Chinese remainder theorem: an element of the product is the sum of its residues times fixed
// weights, less a multiple of the moduli's product. That has 111 bits, so it is taken in three
// limbs, whose sums are exact in doubles. A work-item takes one word of each plane.
#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"
#include "kernels/gemm/sm90/ozaki/scheme.cl"

#define LIMB 0x1p37

typedef struct {
  double high, middle, low;
} Limbs;

INLINE void add_multiple(Limbs* sum, double times, double high, double middle, double low) {
  sum->high = fma(times, high, sum->high);
  sum->middle = fma(times, middle, sum->middle);
  sum->low = fma(times, low, sum->low);
}

INLINE void add_residues(Limbs* sums, uint word, double high, double middle, double low) {
#pragma unroll
  for (int byte = 0; byte < 4; ++byte)
    add_multiple(sums + byte, word >> 8 * byte & 255, high, middle, low);
}

INLINE double whole_number(Limbs sum) {
  add_multiple(&sum, -rint(sum.high * (1 / PRODUCT_HIGH)), PRODUCT_HIGH, PRODUCT_MIDDLE,
               PRODUCT_LOW);
  // With this carried, a result that a double can hold comes out exactly.
  const double carry = rint(sum.low * (1 / LIMB));
  return fma(fma(sum.high, LIMB, sum.middle + carry), LIMB, fma(-carry, LIMB, sum.low));
}

#define ADD_PLANE(index, modulus, high, middle, low) \
  add_residues(sums, words[index * TILE_WORDS], high, middle, low);

__kernel void reconstruct(GEMM_PARAMETERS, __global const uint* planes,
                          __global const RowScale* scales, __global const int* is_trusted) {
  if (!*is_trusted) return;
  GO_TO(0);
  const uint tile = get_global_id(0) / TILE_WORDS, word = get_global_id(0) % TILE_WORDS;
  const uint across = (n - 1) / TILE_COLUMNS + 1, lane = word % 32, octets = TILE_COLUMNS / 8;
  const uint top = tile / across * TILE_ROWS + word / 32 / octets * 16 + lane / 4;
  const uint left = tile % across * TILE_COLUMNS + word / 32 % octets * 8 + lane % 4 * 2;
  if (top >= m || left >= n) return;

  __global const uint* words = planes + (ulong)tile * MODULI * TILE_WORDS + word;
  Limbs sums[4] = {{0}};
  EACH_MODULUS(ADD_PLANE)
#pragma unroll
  for (int byte = 0; byte < 4; byte += WIDTH) {
    const uint row = top + byte / 2 * 8, first = left + byte % 2;
    if (row >= m || first >= n) continue;
    double run[4];
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) {
      const double sum =
          whole_number(sums[byte + i]) * scales[row].unit * scales[m + first + i].unit;
      run[i] = EPILOGUE(sum, alpha, beta, C(row, first + i), BIAS(first + i));
    }
    STORE_RUN(__global, &C(row, first), run, WIDTH);
  }
}
