// wgmma with no pass ahead of it, for products too small or too thin to repay one. Raw floats
// arrive in a ring of stages, and are split on the spot into the TF32 parts of tf32_parts.cl.
//
// Two warpgroups split 128 rows of the taller operand in their registers, while three warps split
// TILE_N rows of the flatter one in shared memory. Each block of a cluster takes a stretch of K.
#define WARP_N TILE_N

#include "kernels/gemm/cuda/cluster_sum.cuh"
#include "kernels/gemm/tensor/fallback.cl"
#include "kernels/gemm/tensor/tf32_parts.cl"

constexpr int tile_m = 128;
constexpr int stage_depth = line_bytes / sizeof(float);
constexpr int splitter_warps = 3;
constexpr bool tall_along_k = TALL_IS_B ? B_ALONG_K : A_ALONG_K;
#define FLAT_ALONG_K (TALL_IS_B ? A_ALONG_K : B_ALONG_K)

// Across K a box is eight rows wider than needed, which spreads a fragment over all the banks.
constexpr int tall_box = tall_along_k ? tile_m : tile_m + 8;

struct Stage {
  float tall[tall_box * stage_depth];
  float4 high[TILE_N * 8], low[TILE_N * 8];  // swizzled lines
#if !FLAT_ALONG_K
  float across[stage_depth][TILE_N];
#endif

  float tall_at(int row, int k) const {
    return tall[tall_along_k ? row * stage_depth + (k ^ row % 8 * 4) : k * tall_box + row];
  }

#if FLAT_ALONG_K  // The raw lines arrive in `high`, and are split in place.
  void* flat() { return high; }
  float4 flat_four(unsigned i) const { return high[i]; }
  static int place_of(unsigned i) { return i; }
#else
  void* flat() { return across; }
  float4 flat_four(unsigned i) const {
    const unsigned row = i % TILE_N, k = i / TILE_N * 4;
    return {across[k][row], across[k + 1][row], across[k + 2][row], across[k + 3][row]};
  }
  static int place_of(unsigned i) { return i % TILE_N * 8 + (i / TILE_N ^ i % 8); }
#endif
};

struct Shared {
  union {
    Stage stages[STAGES];
    SharedTile<TALL_IS_B ? TILE_N : tile_m, TALL_IS_B ? tile_m : TILE_N> tile;
  };
  Barrier loaded[STAGES], split[STAGES], empty[STAGES];
  unsigned flat_smallness;

  float& sum(int tall, int flat) { return TALL_IS_B ? tile.at[flat][tall] : tile.at[tall][flat]; }
};

struct Work {
  int tall_row, flat_row, k_begin, k_end;
};

void load_stages(Shared& shared, const TensorMap& tall, const TensorMap& flat, const Work& work) {
  RingPosition<STAGES> at;
  for (int k = work.k_begin; k < work.k_end; k += stage_depth, at.advance()) {
    Stage& stage = shared.stages[at.stage];
    Barrier& loaded = shared.loaded[at.stage];
    const auto fetch = [&](void* to, const TensorMap& from, int row, bool along_k) {
      copy_box(to, from, along_k ? k : row, along_k ? row : k, loaded);
    };
    shared.empty[at.stage].wait(at.phase ^ 1);
    loaded.arrive_expecting(sizeof stage.tall + sizeof stage.high);
    fetch(stage.flat(), flat, work.flat_row, FLAT_ALONG_K);
    fetch(stage.tall, tall, work.tall_row, tall_along_k);
  }
}

// Returns the least smallness. A batch is read whole before any of it is written.
unsigned split_flat(Stage& stage) {
  constexpr int count = TILE_N * 8, threads = splitter_warps * WARP, batch = 4;
  const unsigned thread = threadIdx.x % threads;
  const auto exists = [&](int first) {
    return first + threads <= count || (first < count && first + thread < count);
  };
  unsigned least = smallness(0);
#pragma unroll
  for (int start = 0; start < count; start += batch * threads) {
    float4 fours[batch];
#pragma unroll
    for (int i = 0, first = start; i < batch; ++i, first += threads) {
      if (exists(first)) fours[i] = stage.flat_four(first + thread);
    }
#pragma unroll
    for (int i = 0, first = start; i < batch; ++i, first += threads) {
      if (!exists(first)) continue;
      const auto [x, y, z, w] = fours[i];
      const float4 high{high_part(x), high_part(y), high_part(z), high_part(w)};
      stage.high[Stage::place_of(first + thread)] = high;
      stage.low[Stage::place_of(first + thread)] = {x - high.x, y - high.y, z - high.z, w - high.w};
      least = min(min(min(least, smallness(x)), smallness(y)), min(smallness(z), smallness(w)));
    }
  }
  return least;
}

void split_stages(Shared& shared, const Work& work) {
  RingPosition<STAGES> at;
  for (int k = work.k_begin; k < work.k_end; k += stage_depth, at.advance()) {
    shared.loaded[at.stage].wait(at.phase);
    const unsigned least = split_flat(shared.stages[at.stage]);
    if (too_small(least)) atomicMin(&shared.flat_smallness, least);
    publish_shared_memory();
    shared.split[at.stage].arrive();
  }
}

using Sums = float[TILE_N / 2];

// Returns whether the warp's sums can be trusted.
bool multiply_stages(Sums& sums, Shared& shared, const Work& work, int warp) {
  unsigned least = smallness(0);
  RingPosition<STAGES> at;
  for (int k = work.k_begin; k < work.k_end; k += stage_depth, at.advance()) {
    const Stage& stage = shared.stages[at.stage];
    shared.loaded[at.stage].wait(at.phase);
    float high[4][4], low[4][4];  // for each of the four wgmmas that make a stage's depth
    for (int part = 0; part < 4; ++part) {
      for (int i = 0; i < 4; ++i) {
        const float value =
            stage.tall_at(16 * warp + row_of(2 * i), 8 * part + i / 2 * 4 + threadIdx.x % 4);
        high[part][i] = high_part(value);
        low[part][i] = value - high[part][i];
        least = min(least, smallness(value));
      }
      settle(high[part]), settle(low[part]);
    }

    // The tensor cores truncate as they add, so they get one stage, the small terms first.
    Sums products;
    shared.split[at.stage].wait(at.phase);
    begin_products();
    for (int i = 0; i < 4; ++i) wgmma(products, low[i], describe_operand(stage.high, i), i > 0);
    for (int i = 0; i < 4; ++i) wgmma(products, high[i], describe_operand(stage.low, i), true);
    for (int i = 0; i < 4; ++i) wgmma(products, high[i], describe_operand(stage.high, i), true);
    commit_products();
    wait_for_products<0>();
    settle(products);
    if (threadIdx.x % WARP == 0) shared.empty[at.stage].arrive();
    for (int i = 0; i < TILE_N / 2; ++i) sums[i] += products[i];
  }
  return can_trust(sums, TILE_N / 2, min(least, shared.flat_smallness));
}

void recompute(Shared& shared, Operand tall, Operand flat, const Work& work, int warp,
               ulong* fallen_back) {
  Patch patch;
  recompute_patch(patch, tall, flat, work.tall_row + 16 * warp, work.flat_row, work.k_begin,
                  work.k_end, fallen_back);
#pragma unroll
  for (int i = 0; i < PATCH_ROWS * LANE_COLUMNS; ++i) {
    const int y = i % PATCH_ROWS, x = i / PATCH_ROWS * WARP + threadIdx.x % WARP;
    if (x < TILE_N) shared.sum(16 * warp + y, x) = patch[y][i / PATCH_ROWS];
  }
}

extern "C" __global__ void __launch_bounds__(384, 1)
    fused(const __grid_constant__ TensorMap tall_map, const __grid_constant__ TensorMap flat_map,
          int block_depth, PRODUCT_PARAMETERS) {
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  const bool producer = threadIdx.x == consumer_warps * WARP;
  if (producer) prefetch(tall_map), prefetch(flat_map);
  static_assert(STAGES <= 12, "each stage needs a warp to set it up");
  if (warp < STAGES && threadIdx.x % WARP == 0) {
    shared.loaded[warp].init(1);
    shared.split[warp].init(splitter_warps * WARP);
    shared.empty[warp].init(consumer_warps);
  }
  if (producer) shared.flat_smallness = smallness(0);
  const Operand operands[] = {OPERAND_A, OPERAND_B};
  const Operand tall = operands[TALL_IS_B], flat = operands[!TALL_IS_B];
  const unsigned across = (flat.rows - 1) / TILE_N + 1, tile = blockIdx.x / CLUSTER;
  const int k_begin = (blockIdx.y * CLUSTER + blockIdx.x % CLUSTER) * block_depth;
  const Work work{int(tile / across * tile_m), int(tile % across * TILE_N), k_begin,
                  min(k, k_begin + block_depth)};
  publish_barriers<1>();
  let_next_kernel_start();

  if (warp >= consumer_warps) {
    shrink_registers_to<72>();
    if (producer) load_stages(shared, tall_map, flat_map, work);
    if (warp > consumer_warps) split_stages(shared, work);
  } else {
    grow_registers_to<216>();
    prefetch_bias(OUTPUT, (TALL_IS_B ? work.tall_row : work.flat_row) + threadIdx.x);
    Sums sums = {};
    const bool trusted = multiply_stages(sums, shared, work, warp);
    sync_consumers();  // the tile takes the place of the stages
    if (trusted) {
      for (int i = 0; i < TILE_N / 2; ++i)
        shared.sum(16 * warp + row_of(i), column_of(i)) = sums[i];
    } else {
      recompute(shared, tall, flat, work, warp, fallen_back);
    }
    store_cluster_sum(shared.tile, OUTPUT, blockIdx.y, TALL_IS_B ? work.flat_row : work.tall_row,
                      TALL_IS_B ? work.tall_row : work.flat_row);
  }
}
