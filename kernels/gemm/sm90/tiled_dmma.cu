// Float64 on the tensor cores. One warpgroup keeps a ring of slabs filling in shared memory, and
// runs ahead into the block's next tile. The other warps only multiply, by DMMA, each for its part
// of the tile. The copies are not TMA's, so rows may start anywhere.
#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/run.cl"
#include "kernels/gemm/sm90/tile_order.cuh"

constexpr int multiplying_warps = WARPS_M * WARPS_N, copying_threads = 4 * WARP;
constexpr int threads = multiplying_warps * WARP + copying_threads;
constexpr int warp_m = TILE_M / WARPS_M, warp_n = TILE_N / WARPS_N;

// One double or two, of which two can pass by L1. Unless they are `inside`, it writes zeros.
template <int count>
void copy_async(double* to, const double* from, bool inside) {
  const unsigned place = shared_address(to), bytes = inside ? 8 * count : 0;
  if (count == 2) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(place), "l"(from),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 8, %2;" ::"r"(place), "l"(from),
                 "r"(bytes));
  }
}

// Rows of op(A) or columns of op(B), TILE_K deep, in lines that lie as those of the matrix do.
template <int rows, bool k_major, int width>
struct Slab {
  static constexpr int lines = k_major ? rows : TILE_K, length = k_major ? TILE_K : rows;
  alignas(16) double at[lines][length + 4];  // padded, so that a fragment lies in all the banks

  double operator()(int row, int k) const { return k_major ? at[row][k] : at[k][row]; }

  void fetch(const double* matrix, uint stride, int row, int all_rows, int k, int k_end) {
    constexpr int across = length / width, down = copying_threads / across;
    const int x = threadIdx.x % across * width, y = threadIdx.x % copying_threads / across;
    const int line = (k_major ? row : k) + y, place = (k_major ? k : row) + x;
    const int lines_left =
        place < (k_major ? k_end : all_rows) ? (k_major ? all_rows : k_end) - line : 0;
    const double* from = matrix + size_t(stride) * line + place;
#pragma unroll
    for (int i = 0; i < lines; i += down, from += size_t(stride) * down) {
      if (y < min(down, lines - i)) copy_async<width>(&at[y + i][x], from, i < lines_left);
    }
  }
};

struct Stage {
  Slab<TILE_M, !TRANS_A, WIDTH_A> a;
  Slab<TILE_N, TRANS_B, WIDTH_B> b;
};

struct Shared {
  Stage stages[STAGES];
  Barrier full[STAGES], empty[STAGES];
};

// In the instruction's pieces: see mma_f64().
using Pieces = double[warp_m / 16][warp_n / 8][4];

// A lane's values of both operands at one k.
struct Fragments {
  double a[warp_m / 8], b[warp_n / 8];

  // `row` and `column` are its first in each.
  Fragments(const Stage& stage, int row, int column, int k) {
    for (int i = 0; i < warp_m / 8; ++i) a[i] = stage.a(row + 8 * i, k);
    for (int j = 0; j < warp_n / 8; ++j) b[j] = stage.b(column + 8 * j, k);
  }

  void add_products(Pieces& sums) const {
#pragma unroll
    for (int i = 0; i < warp_m / 16; ++i) {
#pragma unroll
      for (int j = 0; j < warp_n / 8; ++j) mma_f64(sums[i][j], a[2 * i], a[2 * i + 1], b[j]);
    }
  }
};

// Fragments are loaded a step ahead, and the next slab is asked after early, so that the tensor
// cores have work meanwhile. `y` and `x` are the warp's corner in the tile.
void multiply(Pieces& sums, Shared& shared, RingPosition<STAGES>& at, int depth, int y, int x) {
  const int lane = threadIdx.x % WARP;
  const auto load = [&](int stage, int step) {
    return Fragments(shared.stages[stage], y + lane / 4, x + lane / 4, step + lane % 4);
  };
  shared.full[at.stage].wait(at.phase);
  Fragments next = load(at.stage, 0);
  const auto multiply_and_load = [&](int stage, int step) {
    const Fragments now = next;
    next = load(stage, step);
    now.add_products(sums);
  };
  for (;; depth -= TILE_K) {
    const int stage = at.stage;
    at.advance();
    bool has_arrived;
#pragma unroll
    for (int step = 4; step < TILE_K; step += 4) {
      if (step + 4 == TILE_K) has_arrived = shared.full[at.stage].test(at.phase);
      multiply_and_load(stage, step);
    }
    __syncwarp();
    if (lane == 0) shared.empty[stage].arrive();
    if (depth <= TILE_K) break;
    if (!has_arrived) shared.full[at.stage].wait(at.phase);
    multiply_and_load(at.stage, 0);
  }
  next.add_products(sums);
}

// `row` and `column` are those of the lane's first sum. All the loads go first, or each would wait
// for the store before it.
void store(Pieces& sums, int row, int column, int m, int n, double alpha, double beta,
           const double* bias, double* c, uint ldc) {
  const auto for_each_run = [&](auto visit) {
#pragma unroll
    for (int y = 0; y < warp_m; y += 8) {
      double* const line = &C(uint(row + y), column);
#pragma unroll
      for (int i = 0; i < warp_n / 4; i += WIDTH_C) {
        const int x = i / 2 * 8 + i % 2;
        visit(&sums[y / 16][i / 2][y % 16 / 4 + i % 2], line + x, column + x,
              y < m - row && x < n - column);
      }
    }
  };
  for_each_run([&](double* run, const double* from, int first, bool inside) {
    double old[4] = {};
    if (READS_C && inside) load_run(old, from, WIDTH_C);
    for (int i = 0; i < WIDTH_C; ++i)
      run[i] = EPILOGUE(run[i], alpha, beta, old[i], BIAS(min(first + i, n - 1)));
  });
  for_each_run([&](const double* run, double* to, int, bool inside) {
    if (inside) STORE_RUN(__global, to, run, WIDTH_C);
  });
}

// Each `split_depth` of K gives an M by N matrix of its own.
extern "C" __global__ void __launch_bounds__(threads, RESIDENT)
    tiled_dmma(GEMM_PARAMETERS, int split_depth, const int* is_done) {
  if (is_done && *is_done) return;
  Shared& shared = dynamic_shared<Shared>();
  const int warp = warp_index();
  init_barriers<STAGES, threads / WARP>([&](int stage) {
    shared.full[stage].init(copying_threads);
    shared.empty[stage].init(multiplying_warps);
  });
  __syncthreads();
  let_next_kernel_start();

  RingPosition<STAGES> at;
  if (warp >= multiplying_warps) {
    shrink_registers_to<56>();
    for_each_tile(m, n, k, split_depth, batch.count, [&](const Tile& tile) {
      for (int first = tile.k_begin; first < tile.k_end; first += TILE_K, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        shared.empty[at.stage].wait(at.phase ^ 1);
        stage.a.fetch(a + ORIGIN(a, tile.matrix), lda, tile.row, m, first, tile.k_end);
        stage.b.fetch(b + ORIGIN(b, tile.matrix), ldb, tile.column, n, first, tile.k_end);
        shared.full[at.stage].arrive_after_copies();
      }
    });
    asm volatile("cp.async.wait_all;" ::: "memory");
    return;
  }

  grow_registers_to<multiplying_warps == 4 ? 200 : 224>();
  const int y = warp / WARPS_N * warp_m, x = warp % WARPS_N * warp_n;
  for_each_tile(m, n, k, split_depth, batch.count, [&](const Tile& tile) {
    Pieces sums = {};
    multiply(sums, shared, at, tile.k_end - tile.k_begin, y, x);
    store(sums, tile.row + y + row_of(0), tile.column + x + column_of(0), m, n, alpha, beta,
          bias ? bias + BIAS_ORIGIN : bias,
          c + ORIGIN(c, tile.matrix) + tile.k_split * size_t(m) * n, ldc);
  });
}
