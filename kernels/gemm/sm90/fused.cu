// wgmma with no pass ahead of it, for products too small or too thin to repay one. Raw floats
// arrive in a ring of stages, and are split on the spot into TF32 parts.
//
// Two warpgroups split 128 rows of the taller operand in their registers, while three warps split
// TILE_N rows of the flatter one in shared memory. Each block of a cluster takes a stretch of K.
// A RESIDENT block takes its tile of one matrix after another, and loads the next while it stores.
#include "kernels/gemm/sm90/cluster_sum.cuh"
#include "kernels/gemm/sm90/fallback.cuh"
#include "kernels/gemm/sm90/fused_stage.cuh"
#include "kernels/gemm/sm90/second_level.cuh"

using Tile = SharedTile<TALL_IS_B ? TILE_N : tile_m, TALL_IS_B ? tile_m : TILE_N>;
static_assert(sizeof(Tile) <= TILE_BYTES);

struct Shared {
  Stage stages[STAGES];
  Barrier loaded[STAGES], split[STAGES], empty[STAGES];

  // It takes the place of the stages, unless those are filling again.
  Tile& tile() { return *reinterpret_cast<Tile*>(RESIDENT ? this + 1 : this); }
  float& sum(int tall, int flat) {
    return TALL_IS_B ? tile().at[flat][tall] : tile().at[tall][flat];
  }
};

struct Work {
  int tall_row, flat_row, k_begin, k_end;
  unsigned matrix, tall_matrix, flat_matrix;
  Operand tall, flat;
};

unsigned shift_of(Operand operand) { return size_t(operand.elements) / sizeof(float) % 4; }

template <RawLayout layout>
struct Combs {
  TensorMap maps[layout.families][layout.combs()];

  void prefetch_maps(unsigned matrix) const {
    for (const TensorMap& map : maps[matrix % layout.families]) prefetch(map);
  }

  void fetch(float* to, unsigned matrix, int row, int k, Barrier& loaded) const {
    for (int i = 0; i < layout.combs(); ++i) {
      copy_box(to + i * layout.comb_floats(), maps[matrix % layout.families][i],
               layout.k_major ? k : row, (layout.k_major ? row : k) / layout.combs(),
               matrix / layout.families, loaded);
    }
  }
};

void load_stages(Shared& shared, RingPosition<STAGES>& at, const Combs<tall_layout>& tall,
                 const Combs<flat_layout>& flat, const Work& work) {
  for (int k = work.k_begin; k < work.k_end; k += raw_depth, at.advance()) {
    Stage& stage = shared.stages[at.stage];
    Barrier& loaded = shared.loaded[at.stage];
    shared.empty[at.stage].wait(at.phase ^ 1);
    publish_shared_memory();  // the copies must not overtake the consumers' reads
    loaded.arrive_expecting(tall_layout.bytes_copied() + flat_layout.bytes_copied());
    flat.fetch(stage.flat(), work.flat_matrix, work.flat_row, k, loaded);
    tall.fetch(stage.tall(), work.tall_matrix, work.tall_row, k, loaded);
  }
}

void split_stages(Shared& shared, RingPosition<STAGES>& at, const Work& work) {
  for (int k = work.k_begin; k < work.k_end; k += raw_depth, at.advance()) {
    shared.loaded[at.stage].wait(at.phase);
    split_flat(shared.stages[at.stage], shift_of(work.flat));
    publish_shared_memory();
    shared.split[at.stage].arrive();
  }
}

template <class Task>
void multiply_half(Sums& products, const Tf32Fragments& tall, const Stage& stage, int half,
                   int warp, Task meanwhile) {
  wait_for_turn(warp);
  tall.multiply(products, stage.high, stage.low, half);
  pass_turn(warp);
  meanwhile();
  wait_for_products<0>();
  settle(products);
}

// Each half of a stage is split while the one before it is multiplied.
void multiply_stages(Sums& sums, Shared& shared, RingPosition<STAGES>& next, const Work& work,
                     int warp) {
  Tf32Fragments first, second;
  Sums products = {};
  const auto add_products = [&] {
    for (int i = 0; i < TILE_N / 2; ++i) sums[i] += products[i];
  };
  SecondLevel second_level;
  const auto split_next_stage = [&](int k) {
    if (k >= work.k_end) return;
    shared.loaded[next.stage].wait(next.phase);
    split_tall(first, shared.stages[next.stage], 0, warp, shift_of(work.tall));
  };

  if (warp >= 4) pass_turn(warp);
  split_next_stage(work.k_begin);
  for (int k = work.k_begin; k < work.k_end; k += raw_depth) {
    add_products();
    if (time_to_flush(k - work.k_begin)) second_level.take(sums);
    const RingPosition<STAGES> at = next;
    next.advance();
    Stage& stage = shared.stages[at.stage];
    shared.split[at.stage].wait(at.phase);
    multiply_half(products, first, stage, 0, warp,
                  [&] { split_tall(second, stage, 1, warp, shift_of(work.tall)); });
    add_products();
    multiply_half(products, second, stage, 1, warp, [&] { split_next_stage(k + raw_depth); });
    __syncwarp();  // one lane speaks for the reads of all
    if (threadIdx.x % WARP == 0) shared.empty[at.stage].arrive();
  }
  second_level.add_to(sums);
  if (warp < 4) wait_for_turn(warp);  // no turn may be left over
  add_products();
}

// No warp writes to the tile before all are done with the stages, and with the tile before it.
void stage_sums(const Sums& sums, Shared& shared, const Work& work, int warp, ulong* counts) {
  if (!in_any_consumer(!all_finite(sums, TILE_N / 2))) {
    for (int i = 0; i < TILE_N / 2; ++i) {
      shared.sum(tall_row_of(warp, row_of(i)), column_of(i)) = without_gain(sums[i]);
    }
    return;
  }
  fall_back(
      {work.tall, work.flat, work.tall_row + 16 * warp, work.flat_row, work.k_begin, work.k_end},
      counts, [](int, int, float sum) { return sum; },
      [&](int y, int x, float sum) { shared.sum(16 * warp + y, x) = sum; });
}

extern "C" __global__ void __launch_bounds__(384, 1)
    fused(GEMM_PARAMETERS, ulong* counts, int block_depth,
          const __grid_constant__ Combs<tall_layout> tall_combs,
          const __grid_constant__ Combs<flat_layout> flat_combs) {
  const auto work_on = [&](unsigned matrix) {
    const unsigned matrices[] = {MATRIX_OF(a, matrix), MATRIX_OF(b, matrix)};
    const Operand operands[] = {OPERAND_A(matrix), OPERAND_B(matrix)};
    const unsigned across = ((TALL_IS_B ? m : n) - 1) / TILE_N + 1, tile = blockIdx.x / CLUSTER;
    const int k_begin = (blockIdx.y * CLUSTER + blockIdx.x % CLUSTER) * block_depth;
    return Work{.tall_row = int(tile / across * tile_m),
                .flat_row = int(tile % across * TILE_N),
                .k_begin = k_begin,
                .k_end = min(k, k_begin + block_depth),
                .matrix = matrix,
                .tall_matrix = matrices[TALL_IS_B],
                .flat_matrix = matrices[!TALL_IS_B],
                .tall = operands[TALL_IS_B],
                .flat = operands[!TALL_IS_B]};
  };
  const Work first = work_on(GRID_MATRIX);
  const auto for_each_matrix = [&](auto visit) {
    for (Work work = first;; work = work_on(work.matrix + gridDim.z)) {
      visit(work);
      if (!RESIDENT || work.matrix + gridDim.z >= batch.count) break;
    }
  };

  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  const bool producer = threadIdx.x == consumer_warps * WARP;
  if (producer)
    tall_combs.prefetch_maps(first.tall_matrix), flat_combs.prefetch_maps(first.flat_matrix);
  init_barriers<STAGES, consumer_warps + 4>([&](int stage) {
    shared.loaded[stage].init(1);
    shared.split[stage].init(splitter_warps * WARP);
    shared.empty[stage].init(consumer_warps);
  });
  publish_barriers<1>();
  let_next_kernel_start();

  RingPosition<STAGES> at;
  if (warp >= consumer_warps) {
    shrink_registers_to<88>();
    if (producer)
      for_each_matrix(
          [&](const Work& work) { load_stages(shared, at, tall_combs, flat_combs, work); });
    if (warp > consumer_warps)
      for_each_matrix([&](const Work& work) { split_stages(shared, at, work); });
    return;
  }

  grow_registers_to<208>();
  for_each_matrix([&](const Work& work) {
    const Output out = OUTPUT(work.matrix);
    const int corner[] = {work.tall_row, work.flat_row};
    prefetch_bias(out, corner[!TALL_IS_B] + threadIdx.x);
    Sums sums = {};
    multiply_stages(sums, shared, at, work, warp);
    stage_sums(sums, shared, work, warp, counts);
    store_cluster_sum(shared.tile(), out, blockIdx.y, corner[TALL_IS_B], corner[!TALL_IS_B]);
    __syncwarp();  // or the next matrix would keep its descriptors in each lane's registers
  });
}
