// Loads mma.sync's fragments straight from global memory, STEP values of k at a time. The tensor
// cores do not care which row or which k is where, as long as A, B and C agree: so both are dealt
// out to the lanes in whichever order lets them load up to four values at once.
//
// A warp's tile is BANDS_A by BANDS_B bands. `bands_a` is the height of the part in hand.
#include "kernels/gemm/gpu/ptx.cl"
#include "kernels/gemm/gpu/tensor_operands.cl"

#define LANE_K (STEP / 4)
#define K_RUN min(4, max(A_K_MAJOR ? A_ALIGNMENT : 1, B_K_MAJOR ? B_ALIGNMENT : 1))

// A lane's share of eight rows. Each quad of lanes has one of the rows.
typedef struct {
  float at[LANE_K];
} Band;

typedef struct {
  Band a[BANDS_A], b[BANDS_B];
} Step;

// A lane's share of the warp's tile of C, in the instruction's 16×8 pieces.
typedef total BandSums[BANDS_A / 2][BANDS_B][4];

// The elements in one load. Across K, they go to as many bands.
INLINE int load_width(Operand from, int bands) {
  return min(from.alignment, from.k_major || bands % 4 == 0 ? 4 : 2 - bands % 2);
}

INLINE int row_in_tile(Operand from, int bands, int band, int quad) {
  const int dealt = from.k_major ? 1 : load_width(from, bands);
  return (band / dealt * 8 + quad) * dealt + band % dealt;
}

// Where in the tile a lane's sums[i][j][element] lies.
INLINE int row_of_sum(Operand a, int bands_a, int i, int element) {
  return row_in_tile(a, bands_a, 2 * i + element / 2, get_local_id(0) % WARP / 4);
}

INLINE int column_of_sum(Operand b, int j, int element) {
  return row_in_tile(b, BANDS_B, j, get_local_id(0) % 4 * 2 + element % 2);
}

INLINE int k_in_step(int i, int lane_in_quad) {
  return (i / K_RUN * 4 + lane_in_quad) * K_RUN + i % K_RUN;
}

// With `whole`, the caller knows that the step ends by k_end. A 16-bit value stays in the word that
// it came in, so that nothing waits for the load before take_step().
INLINE void load_bands(Band* bands, int count, Operand from, int first_row, int k, int k_end,
                       bool whole) {
  const int width = load_width(from, count);
  const int quad = get_local_id(0) % WARP / 4;
  const int last_row = from.rows - (from.k_major ? 1 : width);
  const ulong stride = from.k_major ? 1 : from.stride;
  k += k_in_step(0, get_local_id(0) % 4);
#pragma unroll
  for (int band = 0; band < count; ++band) {
    const int row = min(last_row, first_row + row_in_tile(from, count, band, quad));
#pragma unroll
    for (int i = 0; i < LANE_K; ++i) {
      __global const element* address = address_of(from, row, k) + k_in_step(i, 0) * stride;
      const bool inside = whole || k + k_in_step(i, 0) < k_end;
      if ((from.k_major ? i : band) % width != 0) continue;
      float run[4] = {0, 0, 0, 0};
      if (inside) load_words(run, address, width * sizeof(element));
      for (int j = 0; j < width; ++j) {
        *(from.k_major ? &bands[band].at[i + j] : &bands[band + j].at[i]) =
            run[j * sizeof(element) / 4];
      }
    }
  }
}

INLINE void load_step(Step* step, int bands_a, Operand a, Operand b, int row, int column, int k,
                      int k_end, bool whole) {
  load_bands(step->a, bands_a, a, row, k, k_end, whole);
  load_bands(step->b, BANDS_B, b, column, k, k_end, whole);
}

// The step after the one at k, if there is one.
INLINE void load_next_step(Step* step, int bands_a, Operand a, Operand b, int row, int column,
                           int k, int k_end) {
  if (k + 2 * STEP <= k_end) {
    load_step(step, bands_a, a, b, row, column, k + STEP, k_end, true);
  } else if (k + STEP < k_end) {
    load_step(step, bands_a, a, b, row, column, k + STEP, k_end, false);
  }
}

// From what was loaded to the floats that are multiplied.
INLINE void unpack_bands(Band* bands, int count, Operand from, bool in_tf32) {
#pragma unroll
  for (int band = 0; band < count; ++band) {
#pragma unroll
    for (int i = 0; i < LANE_K; ++i) {
      const int shift = (from.k_major ? i : band) % load_width(from, count) % 2 * 16;
      const float word = bands[band].at[i];
      bands[band].at[i] = HALF_WIDTH ? widen((element)(as_uint(word) >> shift))
                          : in_tf32  ? round_to_tf32(word)
                                     : word;
    }
  }
}

// Returns the step at k, which `next` holds, and starts to load the one after it there.
INLINE Step take_step(Step* next, bool in_tf32, int bands_a, Operand a, Operand b, int row,
                      int column, int k, int k_end) {
  Step step = *next;
  unpack_bands(step.a, bands_a, a, in_tf32);
  unpack_bands(step.b, BANDS_B, b, in_tf32);
  load_next_step(next, bands_a, a, b, row, column, k, k_end);
  return step;
}
