// The product with no split, by DMMA, the tensor cores' FP64 instruction. A double holds the
// product of two floats exactly, whatever their range, so the only error that counts is the last
// rounding.
#include "kernels/gemm/gpu/bands.cl"

INLINE void add_exact_products(double* sums, int bands_a, const Step* step) {
#pragma unroll
  for (int k = 0; k < LANE_K; ++k) {
#pragma unroll
    for (int tile = 0; tile < bands_a / 2 * BANDS_B; ++tile) {
      const Band* a_pair = step->a + tile / BANDS_B * 2;
      mma_f64(sums + 4 * tile, a_pair[0].at[k], a_pair[1].at[k], step->b[tile % BANDS_B].at[k]);
    }
  }
}

INLINE void multiply_by_dmma(BandSums sums, int bands_a, Operand a, Operand b, int row, int column,
                             int k_begin, int k_end) {
  double wide[BANDS_A * BANDS_B * 2] = {0};
  Step next;
  load_step(&next, bands_a, a, b, row, column, k_begin, k_end, false);
  for (int k = k_begin; k < k_end; k += STEP) {
    const Step step = take_step(&next, false, bands_a, a, b, row, column, k, k_end);
    add_exact_products(wide, bands_a, &step);
  }
#pragma unroll
  for (int i = 0; i < bands_a * BANDS_B * 2; ++i) (&sums[0][0][0])[i] = wide[i];
}

// Adds a warp's products to one of the row's counters, if it has them.
enum { FALLBACK, SECOND_TIER };
INLINE void count_products(__global ulong* counts, int which, int rows, int columns, int depth) {
  if (counts && get_local_id(0) % WARP == 0 && rows > 0 && columns > 0 && depth > 0) {
    add_to_counter(counts + which, (ulong)rows * columns * depth);
  }
}
