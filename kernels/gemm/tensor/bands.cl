// Loads mma.sync's fragments straight from global memory, STEP values of k at a time. The tensor
// cores do not care which row or which k is where, as long as A, B and C agree: so both are dealt
// out to the lanes in whichever order lets them load four floats at once.
#include "kernels/gemm/tensor/matrices.cl"
#include "kernels/gemm/tensor/ptx.cl"

#define LANE_K (STEP / 4)
#define K_BY_FOUR ((A_ALONG_K && A_BY_FOUR) || (B_ALONG_K && B_BY_FOUR))

// A lane's share of eight rows. Each quad of lanes has one of the rows.
typedef struct {
  float at[LANE_K];
} Band;

// Across K, the four floats of one load go to four bands.
INLINE int row_in_tile(int band, int quad, bool along_k, bool by_four) {
  return by_four && !along_k ? band / 4 * 32 + quad * 4 + band % 4 : band * 8 + quad;
}

INLINE int k_in_step(int i, int lane_in_quad) {
  return K_BY_FOUR ? i / 4 * 16 + lane_in_quad * 4 + i % 4 : i * 4 + lane_in_quad;
}

// With `whole`, the caller knows that the step ends by k_end.
INLINE void load_bands(Band* bands, int count, Operand from, bool by_four, int first_row, int k,
                       int k_end, bool whole) {
  const int quad = get_local_id(0) % WARP / 4;
  const int last_row = from.rows - (by_four && !from.along_k ? 4 : 1);
  const ulong stride = from.along_k ? 1 : from.rows;
  k += k_in_step(0, get_local_id(0) % 4);
#pragma unroll
  for (int band = 0; band < count; ++band) {
    const int row = min(last_row, first_row + row_in_tile(band, quad, from.along_k, by_four));
#pragma unroll
    for (int i = 0; i < LANE_K; ++i) {
      __global const float* address = address_of(from, row, k) + k_in_step(i, 0) * stride;
      const bool inside = whole || k + k_in_step(i, 0) < k_end;
      if (!by_four) {
        bands[band].at[i] = inside ? load_one(address) : 0;
      } else if ((from.along_k ? i : band) % 4 == 0) {
        float four[4] = {0, 0, 0, 0};
        if (inside) load_four(four, address);
        for (int j = 0; j < 4; ++j) {
          *(from.along_k ? &bands[band].at[i + j] : &bands[band + j].at[i]) = four[j];
        }
      }
    }
  }
}
