// Float32 from FP16 halves, on the ring of ring.cuh. Blocks stay resident and take tile after tile.
//
// A stage's four parts are two high and two low, from split_pass.cu. A tile whose range those
// halves cannot hold is left for a second tier, in TF32.
#include "kernels/gemm/sm90/fallback.cuh"
#include "kernels/gemm/sm90/halves.cuh"
#include "kernels/gemm/sm90/ring.cuh"
#include "kernels/gemm/sm90/second_level.cuh"
#include "kernels/gemm/sm90/second_tier.cuh"
#include "kernels/gemm/sm90/wgmma_epilogue.cuh"

struct Shared {
  union {
    Stage stages[STAGES];
    Tf32Lines tf32_lines[2];
  };
  Outbox outboxes[consumer_warps];
  Barrier full[STAGES], empty[STAGES];
};

void add_up(Sums& sums, Sums& cross_terms, Shared& shared, RingPosition<STAGES>& at,
            const Tile& tile, int warp) {
  // The tensor cores truncate as they add. That is harmless to the small cross terms, but the
  // products of the high halves move to `sums` every stage, while the cross terms run.
  Sums highs;
  SecondLevel second_level;
  for (float& sum : sums) sum = 0;
  const auto start = [&](const Stage& stage, bool add) {
    for (int part = 0; part < 2; ++part) multiply(highs, stage, warp, part, part, part > 0);
    commit_products();
    for (int part = 0; part < 4; ++part) {
      multiply(cross_terms, stage, warp, part, part ^ 2, part > 0 || add);
    }
  };
  consume(shared, at, tile, cross_terms, start, [&](int done) {
    settle(highs);
    for (int i = 0; i < TILE_N / 2; ++i) sums[i] += highs[i];
    if (time_to_flush(done)) second_level.take(sums);
  });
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

extern "C" __global__ void __launch_bounds__(ring_threads, 1)
    wgmma(GEMM_PARAMETERS, ulong* counts, bool (*failed)[consumer_warps], const RowScale* a_scales,
          const RowScale* b_scales, int split_depth, const __grid_constant__ TensorMap a_map,
          const __grid_constant__ TensorMap b_map, const __grid_constant__ TensorMap c_map) {
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  open_ring(shared, a_map, b_map);
  let_next_kernel_start();

  RingPosition<STAGES> at;
  if (warp >= consumer_warps) {
    shrink_registers_to<40>();
    if (!is_producer()) return;
    wait_for_previous_kernel();
    for_each_tile(m, n, k, split_depth, batch.count, [&](const Tile& tile) {
      produce(shared, at, a_map, b_map, tile, MATRIX_OF(a, tile.matrix), MATRIX_OF(b, tile.matrix));
    });
    drain(shared, at);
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
      const Addends addends(out, row, tile.column);
      const bool doubts = has_doubts(rows, columns);
      Sums sums, cross_terms;
      add_up(sums, cross_terms, shared, at, tile, warp);
      const bool trusted = join_sums(sums, cross_terms, rows, columns, doubts, k);
      failed[tile.number][warp] = !trusted;
      any_failed |= !trusted;
      if (!trusted) return;
      store_sums(sums, shared.outboxes[warp], out, addends, c_map, tile.matrix, tile.k_split, row,
                 tile.column);
    });
    if (in_any_consumer(any_failed)) {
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
