// Hopper's tensor cores, kept busy. In each block one thread streams tiles of A and B into a ring
// of stages, while two warpgroups multiply them, 64 rows of C each. Blocks stay resident and take
// tile after tile, and the blocks of a cluster each fetch half of the operand that they share.
//
// A stage holds one 128-byte line of every row: four parts, each one wgmma deep. In TF32, FP16 and
// BF16 they are consecutive values of k. In float32 they are two high and two low, from
// split_pass.cu, and a tile whose range those halves cannot hold is left for a second tier, in
// TF32.
#include "kernels/gemm/sm90/fallback.cuh"
#include "kernels/gemm/sm90/halves.cuh"
#include "kernels/gemm/sm90/hopper.cuh"
#include "kernels/gemm/sm90/second_level.cuh"
#include "kernels/gemm/sm90/second_tier.cuh"
#include "kernels/gemm/sm90/tile_order.cuh"
#include "kernels/gemm/sm90/wgmma_epilogue.cuh"

constexpr int stage_depth = line_bytes / sizeof(element);

struct Stage {
  char a[tile_m][line_bytes];
  char b[TILE_N][line_bytes];
};

struct Shared {
  union {
    Stage stages[STAGES];
    Tf32Lines tf32_lines[2];
  };
  Outbox outboxes[consumer_warps];
  Barrier full[STAGES], empty[STAGES];
};

// `sharers` blocks want these rows. Each fetches its share of them, for all.
template <int sharers, bool k_major, int rows>
void fetch(char (&to)[rows][line_bytes], const TensorMap& from, int matrix, int row, int k,
           Barrier& full) {
  constexpr int box = k_major ? rows / sharers : 64;
  for (int i = blockIdx.x % sharers * box; i < rows; i += sharers * box) {
    copy_box<sharers>(to[i], from, k_major ? k : row + i, k_major ? row + i : k, matrix, full);
  }
}

void produce(Shared& shared, RingPosition<STAGES>& at, const TensorMap& a, const TensorMap& b,
             const Batch& batch, const Tile& tile) {
  for (int k = tile.k_begin; k < tile.k_end; k += stage_depth, at.advance()) {
    Stage& stage = shared.stages[at.stage];
    Barrier& full = shared.full[at.stage];
    shared.empty[at.stage].wait(at.phase ^ 1);
    full.arrive_expecting(sizeof(Stage));
    fetch<CLUSTER_N, A_STAGED_K_MAJOR>(stage.a, a, MATRIX_OF(a, tile.matrix), tile.row, k, full);
    fetch<CLUSTER_M, B_STAGED_K_MAJOR>(stage.b, b, MATRIX_OF(b, tile.matrix), tile.column, k, full);
  }
}

void multiply(Sums& into, const Stage& stage, int warp, int a_part, int b_part, bool add) {
  wgmma_async(into, describe_operand(stage.a[warp / 4 * 64], a_part, A_STAGED_K_MAJOR),
              describe_operand(stage.b, b_part, B_STAGED_K_MAJOR), add);
}

void release(Barrier& empty) {
  const int lane = threadIdx.x % WARP;
  if (lane < cluster_size) empty.arrive_in_block(lane);
}

// In float32, `running` gets the cross terms and `sums` the rest. Otherwise `running` gets it all.
void consume(Sums& sums, Sums& running, Shared& shared, RingPosition<STAGES>& at, const Tile& tile,
             int warp) {
  // The tensor cores truncate as they add. In float32 that is harmless to the small cross terms,
  // but the products of the high halves move to `sums` every stage, while the cross terms run.
  Sums highs;
  SecondLevel second_level;
  for (float& sum : sums) sum = 0;
  int previous = -1;
  for (int k = tile.k_begin; k < tile.k_end; k += stage_depth, at.advance()) {
    const Stage& stage = shared.stages[at.stage];
    shared.full[at.stage].wait(at.phase);
    begin_products();
    if (FLOAT32) {
      for (int part = 0; part < 2; ++part) multiply(highs, stage, warp, part, part, part > 0);
      commit_products();
    }
    for (int part = 0; part < 4; ++part) {
      multiply(running, stage, warp, part, FLOAT32 ? part ^ 2 : part, part > 0 || previous >= 0);
    }
    commit_products();

    wait_for_products<1>();
    if (previous >= 0) release(shared.empty[previous]);
    previous = at.stage;
    if (FLOAT32) {
      settle(highs);
      for (int i = 0; i < TILE_N / 2; ++i) sums[i] += highs[i];
      if (time_to_flush(k - tile.k_begin)) second_level.take(sums);
    }
  }
  wait_for_products<0>();
  settle(running);
  release(shared.empty[previous]);
  second_level.add_to(sums);
}

// Whether the split pass doubts any of a warp's rows and columns. It also brings them into L1.
bool has_doubts(const RowScale* rows, const RowScale* columns) {
  const int lane = threadIdx.x % WARP;
  float doubt = rows[lane % 16].doubt;
  for (int x = 0; x < TILE_N; x += WARP) doubt = fmaxf(doubt, columns[x + lane].doubt);
  return doubt > 0;
}

// Returns whether all of the warp's sums can be trusted.
bool join_sums(Sums& sums, const Sums& cross_terms, const RowScale* rows, const RowScale* columns,
               bool doubts, int k) {
  const auto for_each_sum = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < TILE_N / 2; i += 2) {
      const auto pair = *reinterpret_cast<const Pair<RowScale>*>(columns + column_of(i));
      visit(i, rows[row_of(i)], pair.first), visit(i + 1, rows[row_of(i)], pair.second);
    }
  };
  for (int i = 0; i < TILE_N / 2; ++i) sums[i] = fmaf(cross_terms[i], low_weight, sums[i]);
  RangeCheck check(k);
  if (in_any_lane(doubts)) {
    for_each_sum([&](int i, RowScale row, RowScale column) {
      check.add(sums[i], cross_terms[i], row.doubt + column.doubt);
    });
  }
  for_each_sum(
      [&](int i, RowScale row, RowScale column) { sums[i] = unscaled(sums[i], row, column); });
  return !in_any_lane(!check.passed() || !all_finite(sums, TILE_N / 2));
}

extern "C" __global__ void __launch_bounds__(384, 1)
    wgmma(GEMM_PARAMETERS, ulong* counts, bool (*failed)[consumer_warps], const RowScale* a_scales,
          const RowScale* b_scales, int split_depth, const __grid_constant__ TensorMap a_map,
          const __grid_constant__ TensorMap b_map, const __grid_constant__ TensorMap c_map) {
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  const bool producer = threadIdx.x == consumer_warps * WARP;
  if (producer) {
    prefetch(a_map), prefetch(b_map);
    for (Barrier& full : shared.full) full.init(1);
    for (Barrier& empty : shared.empty) empty.init(consumer_warps * cluster_size);
  }
  publish_barriers<cluster_size>();
  let_next_kernel_start();

  RingPosition<STAGES> at;
  if (warp >= consumer_warps) {
    shrink_registers_to<40>();
    if (!producer) return;
    wait_for_previous_kernel();
    for_each_tile(m, n, k, split_depth, batch.count,
                  [&](const Tile& tile) { produce(shared, at, a_map, b_map, batch, tile); });
    // The block must outlive its neighbour's last arrivals.
    for (int i = 0; i < STAGES; ++i, at.advance()) shared.empty[at.stage].wait(at.phase ^ 1);
  } else {
    grow_registers_to<232>();
    wait_for_previous_kernel();
    bool any_failed = false;
    for_each_tile(m, n, k, split_depth, batch.count, [&](const Tile& tile) {
      const Output out = OUTPUT(tile.matrix);
      const int row = tile.row + 16 * warp;
      const auto scales = [&](const RowScale* all, size_t matrix, int rows) {
        return all +
               (matrix * count_splits(k, split_depth) + tile.k_split) * scales_per_split(rows);
      };
      const RowScale* rows = scales(a_scales, MATRIX_OF(a, tile.matrix), m) + row;
      const RowScale* columns = scales(b_scales, MATRIX_OF(b, tile.matrix), n) + tile.column;
      prefetch_addends(out, row, tile.column);
      const bool doubts = FLOAT32 && has_doubts(rows, columns);
      Sums sums, running;
      consume(sums, running, shared, at, tile, warp);
      if (FLOAT32) {
        const bool trusted = join_sums(sums, running, rows, columns, doubts, k);
        failed[tile.number][warp] = !trusted;
        any_failed |= !trusted;
        if (!trusted) return;
      }
      store_sums(FLOAT32 ? sums : running, shared.outboxes[warp], out, c_map, tile.matrix,
                 tile.k_split, row, tile.column);
    });
    if (FLOAT32 && in_any_consumer(any_failed)) {
      for_each_tile(m, n, k, split_depth, batch.count, [&](const Tile& tile) {
        const bool want = failed[tile.number][warp];
        if (!in_any_consumer(want)) return;
        const Patch patch{OPERAND_A(tile.matrix), OPERAND_B(tile.matrix),
                          tile.row + 16 * warp,   tile.column,
                          tile.k_begin,           tile.k_end};
        redo(shared.tf32_lines, patch, OUTPUT(tile.matrix), tile.k_split, warp, want, counts);
      });
    }
    wait_for_stores<0>();
  }
}
