// TF32, FP16 and BF16, as one product on the ring of ring.cuh. Either operand can be the tall one:
// SWAPPED makes that B, so that a tile can have as few as eight rows of C.
//
// In TF32, wgmma reads only K-major operands from shared memory. A tall one that lies the other way
// goes through registers, which transposes it at no cost.
#include "kernels/gemm/sm90/ring.cuh"
#include "kernels/gemm/sm90/wgmma_epilogue.cuh"

constexpr bool by_registers = !HALF_WIDTH && !TALL_K_MAJOR;
// A lane's two tall rows are neighbours, to be loaded and stored together.
constexpr bool paired = by_registers && SWAPPED && C_BY_PAIR;

struct Shared {
  Stage stages[STAGES];
  Outbox outboxes[consumer_warps];
  Barrier full[STAGES], empty[STAGES];
};

// Where a sum lies among its warp's sixteen tall rows.
int tall_row_of(int index) { return paired ? row_of(0) * 2 + index / 2 % 2 : row_of(index); }

// The stage has boxes of 32 tall rows, with a line for each k. Odd lanes take their two lines in
// the other order, which keeps a load's lanes in different banks.
void load_fragment(float (&fragment)[4], const Stage& stage, int warp, int part) {
  const int t = threadIdx.x % 4;
  const bool odd = t % 2;
  const auto load = [&](int k) -> Pair<float> {
    const auto at = [&](int index) {
      const int x = warp % 2 * 16 + tall_row_of(index);
      return &stage.tall[warp / 2 * 32 + 8 * part + k][x * sizeof(float) ^ k * 16];
    };
    if (paired) return *reinterpret_cast<const Pair<float>*>(at(0));
    return {*reinterpret_cast<const float*>(at(0)), *reinterpret_cast<const float*>(at(2))};
  };
  const Pair<float> one = load(odd ? t + 4 : t), other = load(odd ? t : t + 4);
  fragment[0] = odd ? other.first : one.first, fragment[1] = odd ? other.second : one.second;
  fragment[2] = odd ? one.first : other.first, fragment[3] = odd ? one.second : other.second;
  settle(fragment);
}

// Each half of a stage is loaded while the one before it is multiplied.
void multiply_from_registers(Sums& sums, const Stage& stage, int warp, bool add) {
#pragma unroll
  for (int first = 0; first < 4; first += 2) {
    if (first > 0) commit_products(), wait_for_products<1>();
    float fragments[2][4];
    for (int i = 0; i < 2; ++i) load_fragment(fragments[i], stage, warp, first + i);
    begin_products();
    for (int i = 0; i < 2; ++i) {
      wgmma_async(sums, fragments[i], describe_operand(stage.flat, first + i),
                  add || first + i > 0);
    }
  }
}

void store_pair(const Output& out, int k_split, int row, int column, float first, float second) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.v2.f32 [%1], {%2, %3}; }" ::"r"(
                   int(row < out.m && column < out.n)),
               "l"(address_in(out, k_split, row, column)), "f"(first), "f"(second));
}

// Straight from registers, since neighbouring lanes now hold neighbouring columns. The loads of a
// group go before its stores.
void store_swapped(Sums& sums, const Output& out, int k_split, int row, int column) {
  constexpr int group = 32;
#pragma unroll
  for (int first = 0; first < TILE_N / 2; first += group) {
    const int end = min(first + group, TILE_N / 2);
#pragma unroll
    for (int i = first; i < end; ++i) {
      sums[i] = epilogue(out, row + column_of(i), column + tall_row_of(i), sums[i]);
    }
#pragma unroll
    for (int i = first; i < end; ++i) {
      const int y = row + column_of(i), x = column + tall_row_of(i);
      if (!paired) store(out, k_split, y, x, sums[i]);
      if (paired && i % 4 < 2) store_pair(out, k_split, y, x, sums[i], sums[i + 2]);
    }
  }
}

extern "C" __global__ void __launch_bounds__(ring_threads, 1)
    tensor(GEMM_PARAMETERS, int split_depth, const __grid_constant__ TensorMap tall_map,
           const __grid_constant__ TensorMap flat_map, const __grid_constant__ TensorMap c_map) {
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  open_ring(shared, tall_map, flat_map);
  let_next_kernel_start();
  const auto for_each = [&](auto visit) {
    wait_for_previous_kernel();
    for_each_tile(SWAPPED ? n : m, SWAPPED ? m : n, k, split_depth, batch.count, visit);
  };

  RingPosition<STAGES> at;
  if (warp >= consumer_warps) {
    if (tile_m > 64) shrink_registers_to<40>();
    if (!is_producer()) return;
    for_each([&](const Tile& tile) {
      const unsigned matrices[] = {MATRIX_OF(a, tile.matrix), MATRIX_OF(b, tile.matrix)};
      produce(shared, at, tall_map, flat_map, tile, matrices[SWAPPED], matrices[!SWAPPED]);
    });
    return drain(shared, at);
  }

  if (tile_m > 64) grow_registers_to<232>();
  for_each([&](const Tile& tile) {
    const Output out = OUTPUT(tile.matrix);
    int corner[] = {tile.row + 16 * warp, tile.column};
    settle(corner);  // or its divisions would wait until after the products
    const int row = corner[SWAPPED], column = corner[!SWAPPED];
    Sums sums;
    const auto add_up = [&] {
      consume(shared, at, tile, sums, [&](const Stage& stage, bool add) {
        by_registers ? multiply_from_registers(sums, stage, warp, add)
                     : multiply_stage(sums, stage, warp, add);
      });
    };
    if (SWAPPED) {
      prefetch_bias(out, column + tall_row_of(0));
      prefetch_old_c(out, row, column, TILE_N, 16);
      add_up();
      store_swapped(sums, out, tile.k_split, row, column);
    } else {
      const Addends addends(out, row, column);
      add_up();
      store_sums(sums, shared.outboxes[warp], out, addends, c_map, tile.matrix, tile.k_split, row,
                 column);
    }
  });
  wait_for_stores<0>();
}
