// A stage of fused.cu, and how its raw floats become the TF32 parts of tf32_parts.cl: those of the
// flat operand in shared memory, and those of the tall one in registers.
#include "kernels/gemm/sm90/hopper.cuh"
#include "kernels/gemm/sm90/raw_layout.cuh"
#include "kernels/gemm/sm90/tf32_wgmma.cuh"

constexpr int splitter_warps = 3;
constexpr RawLayout tall_layout{tile_m, TALL_IS_B ? B_K_MAJOR : A_K_MAJOR, TALL_SKEW, TALL_SHIFTED,
                                TALL_FAMILIES};
constexpr RawLayout flat_layout{TILE_N, TALL_IS_B ? A_K_MAJOR : B_K_MAJOR, FLAT_SKEW, FLAT_SHIFTED,
                                FLAT_FAMILIES};

struct alignas(1024) Stage {
  float4 high[TILE_N * 8], low[TILE_N * 8];  // swizzled lines
  float raw[tall_layout.floats() + (flat_layout.swizzled() ? 0 : flat_layout.floats())];

  float* tall() { return raw; }
  // Lines that arrive swizzled are split in place.
  float* flat() { return flat_layout.swizzled() ? &high->x : raw + tall_layout.floats(); }
};

// Four values of k in one flat row, and their place in the swizzled lines.
struct Four {
  float4 values;
  unsigned place;
};

// Neighbouring threads read neighbours in memory.
Four flat_four(Stage& stage, unsigned first, unsigned thread, unsigned shift) {
  const unsigned i = first + thread;
  if (flat_layout.swizzled()) return {stage.high[i], i};
  const unsigned row = flat_layout.k_major ? first / 8 + thread / 8 : i % TILE_N;
  const unsigned four = flat_layout.k_major ? thread % 8 : i / TILE_N;
  const float* start =
      stage.flat() + flat_layout.index(row, 4 * four, flat_layout.k_major ? shift : 0);
  const auto at = [&](int j) {
    return start[flat_layout.index(0, j, flat_layout.k_major ? 0 : shift)];
  };
  return {{at(0), at(1), at(2), at(3)}, row * 8 + (four ^ row % 8)};
}

// A batch is read whole before any of it is written.
void split_flat(Stage& stage, unsigned shift) {
  constexpr int count = TILE_N * 8, threads = splitter_warps * WARP, batch = 4;
  const unsigned thread = threadIdx.x % threads;
  const auto exists = [&](int first) {
    return first + threads <= count || (first < count && first + thread < count);
  };
#pragma unroll
  for (int start = 0; start < count; start += batch * threads) {
    Four fours[batch];
#pragma unroll
    for (int i = 0, first = start; i < batch; ++i, first += threads) {
      if (exists(first)) fours[i] = flat_four(stage, first, thread, shift);
    }
#pragma unroll
    for (int i = 0, first = start; i < batch; ++i, first += threads) {
      if (!exists(first)) continue;
      const auto [x, y, z, w] = fours[i].values;
      const float4 high{tf32_high(x), tf32_high(y), tf32_high(z), tf32_high(w)};
      stage.high[fours[i].place] = high;
      stage.low[fours[i].place] = {tf32_low(x, high.x), tf32_low(y, high.y), tf32_low(z, high.z),
                                   tf32_low(w, high.w)};
    }
  }
}

// The tall row that is the `y`th of a warp's sixteen. Among combs, every fourth row keeps the
// warp's reads in different banks.
int tall_row_of(int warp, int y) {
  return tall_layout.aligned() ? 16 * warp + y : warp / 4 * 64 + 4 * y + warp % 4;
}

// Only the swizzle keeps a lane's values from lying at constant distances, which cost no
// arithmetic.
void split_tall(Tf32Fragments& into, Stage& stage, int half, int warp, unsigned shift) {
  const int row = tall_row_of(warp, row_of(0)), k = threadIdx.x % 4;
  const float* first = stage.tall() + tall_layout.index(row, k, shift);
  into.split([&](int band, int i) {
    const int down = tall_row_of(0, 8 * band), along = 16 * half + 4 * i;
    return tall_layout.swizzled()
               ? (stage.tall() + tall_layout.index(row, k + along))[down * raw_depth]
               : first[tall_layout.index(down, along)];
  });
}
