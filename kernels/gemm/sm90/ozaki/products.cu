// The planes of A times those of B on the INT8 tensor cores, as a batch with one matrix for each
// modulus. Each sum is reduced to a byte before it leaves its register.
#include "kernels/gemm/sm90/ozaki/scheme.cl"
#include "kernels/gemm/sm90/ring.cuh"

static_assert(tile_m == TILE_ROWS && TILE_N == TILE_COLUMNS);

struct Shared {
  Stage stages[STAGES];
  Barrier full[STAGES], empty[STAGES];
};

struct Modulus {
  unsigned value;
  unsigned reciprocal;  // in units of 2^-39, rounded up: exact for dividends under 2^31

  unsigned residue(int sum) const {
    const unsigned raised = sum + (value << 22);
    return raised - (__umulhi(raised, reciprocal) >> 7) * value;
  }
};

#define MODULUS(index, modulus, high, middle, low) {modulus, ((1ULL << 39) - 1) / modulus + 1},
__constant__ Modulus moduli[] = {EACH_MODULUS(MODULUS)};

// TMA moves the bytes in pairs, and `k` counts those.
extern "C" __global__ void __launch_bounds__(ring_threads, 1)
    products(int m, int n, int k, unsigned* planes, const int* is_trusted,
             const __grid_constant__ TensorMap a_map, const __grid_constant__ TensorMap b_map) {
  if (!*is_trusted) return;
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  open_ring(shared, a_map, b_map);

  RingPosition<STAGES> at;
  if (warp >= consumer_warps) {
    shrink_registers_to<40>();
    if (!is_producer()) return;
    for_each_tile(m, n, k, k, MODULI, [&](const Tile& tile) {
      produce(shared, at, a_map, b_map, tile, tile.matrix, tile.matrix);
    });
    return drain(shared, at);
  }

  grow_registers_to<232>();
  for_each_tile(m, n, k, k, MODULI, [&](const Tile& tile) {
    int sums[TILE_N / 2];
    consume(shared, at, tile, sums,
            [&](const Stage& stage, bool add) { multiply_stage(sums, stage, warp, add); });
    if (tile.row >= m) return;  // the rest of its cluster
    const Modulus modulus = moduli[tile.matrix];
    const size_t number = size_t(tile.row / tile_m) * ((n - 1) / TILE_N + 1) + tile.column / TILE_N;
    unsigned* const words = planes + (number * MODULI + tile.matrix) * TILE_WORDS +
                            warp * (TILE_WORDS / consumer_warps) + threadIdx.x % WARP;
#pragma unroll
    for (int i = 0; i < TILE_N / 2; i += 4) {
      const auto pair = [&](int j) {
        return modulus.residue(sums[j]) + 256 * modulus.residue(sums[j + 1]);
      };
      words[i / 4 * WARP] = pair(i) + 65536 * pair(i + 2);
    }
  });
}
