// A warp's product in TF32, with no split: for that precision, and for FP16 and BF16, whose values
// it holds exactly.
#include "kernels/gemm/gpu/bands.cl"

// Sixteen values of k, of which a lane has the four from `first` on.
INLINE void multiply_bands(float* d, const Band* a_pair, const Band* b, int first) {
  mma_tf32(d, a_pair[0].at + first, a_pair[1].at + first, b->at + first);
  mma_tf32(d, a_pair[0].at + first + 2, a_pair[1].at + first + 2, b->at + first + 2);
}

INLINE void multiply_once(BandSums sums, Operand a, Operand b, int row, int column, int k_begin,
                          int k_end) {
  Step next;
  load_step(&next, BANDS_A, a, b, row, column, k_begin, k_end, false);
  for (int k = k_begin; k < k_end; k += STEP) {
    const Step step = take_step(&next, true, BANDS_A, a, b, row, column, k, k_end);
#pragma unroll
    for (int first = 0; first < LANE_K; first += 4) {
#pragma unroll
      for (int piece = 0; piece < BANDS_A / 2 * BANDS_B; ++piece) {
        const int i = piece / BANDS_B, j = piece % BANDS_B;
        multiply_bands((float*)sums[i][j], step.a + 2 * i, step.b + j, first);
      }
    }
  }
}
