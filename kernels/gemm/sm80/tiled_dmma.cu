// Float64 on the tensor cores. Asynchronous copies keep a ring of slabs filling in shared memory,
// while four warps multiply the oldest by DMMA, each for a quarter of the block's tile of C.
//
// The blocks along y each take `split_depth` of K, and write an M by N matrix of their own.
#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/ptx.cl"
#include "kernels/gemm/gpu/run.cl"

constexpr int threads = 4 * WARP;
constexpr int warps_n = 4 / WARPS_M;
constexpr int warp_m = TILE_M / WARPS_M, warp_n = TILE_N / warps_n;

// One double or two, of which two can pass by L1. Unless they are `inside`, it writes zeros.
template <int count>
void copy_async(double* to, const double* from, bool inside) {
  const unsigned place = __cvta_generic_to_shared(to), bytes = inside ? 8 * count : 0;
  if (count == 2) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(place), "l"(from),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 8, %2;" ::"r"(place), "l"(from),
                 "r"(bytes));
  }
}

template <int groups_left>
void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(groups_left) : "memory");
}

// Rows of op(A) or columns of op(B), TILE_K deep, in lines that lie as those of the matrix do.
template <int rows, bool k_major, int width>
struct Slab {
  static constexpr int lines = k_major ? rows : TILE_K, length = k_major ? TILE_K : rows;
  alignas(16) double at[lines][length + 4];  // padded, so that a fragment lies in all the banks

  double operator()(int row, int k) const { return k_major ? at[row][k] : at[k][row]; }

  void fetch(const double* matrix, uint stride, int row, int all_rows, int k, int k_end) {
    constexpr int across = length / width, down = threads / across;
    const int x = threadIdx.x % across * width, y = threadIdx.x % threads / across;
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

// In the instruction's pieces: see mma_f64().
using Sums = double[warp_m / 16][warp_n / 8][4];

// A lane's values of both operands at one k.
struct Fragments {
  double a[warp_m / 8], b[warp_n / 8];

  // `row` and `column` are its first in each.
  Fragments(const Stage& stage, int row, int column, int k) {
    for (int i = 0; i < warp_m / 8; ++i) a[i] = stage.a(row + 8 * i, k);
    for (int j = 0; j < warp_n / 8; ++j) b[j] = stage.b(column + 8 * j, k);
  }

  void add_products(Sums& sums) const {
#pragma unroll
    for (int i = 0; i < warp_m / 16; ++i) {
#pragma unroll
      for (int j = 0; j < warp_n / 8; ++j) mma_f64(sums[i][j], a[2 * i], a[2 * i + 1], b[j]);
    }
  }
};

extern "C" __global__ void __launch_bounds__(threads, RESIDENT)
    tiled_dmma(GEMM_PARAMETERS, int split_depth, const int* is_done) {
  extern __shared__ Stage stages[];
  if (is_done && *is_done) return;
  GO_TO(GRID_MATRIX);
  let_next_kernel_start();

  // Tiles go down a band of rows before they go across, so that those in flight share lines in L2.
  constexpr uint band = 16;
  const uint down = (m - 1) / TILE_M + 1, across = (n - 1) / TILE_N + 1;
  const uint first = blockIdx.x / (band * across) * band, height = min(band, down - first);
  const int top = (first + (blockIdx.x - first * across) % height) * TILE_M;
  const int left = (blockIdx.x - first * across) / height * TILE_N;
  const int k_begin = blockIdx.y * split_depth, k_end = min(k, k_begin + split_depth);
  const auto fetch = [&](unsigned slab) {
    stages[slab % STAGES].a.fetch(a, lda, top, m, k_begin + slab * TILE_K, k_end);
    stages[slab % STAGES].b.fetch(b, ldb, left, n, k_begin + slab * TILE_K, k_end);
    asm volatile("cp.async.commit_group;");
  };

  const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  const int y = warp / warps_n * warp_m + lane / 4, x = warp % warps_n * warp_n;
  const auto load = [&](unsigned slab, int step) {
    return Fragments(stages[slab % STAGES], y, x + lane / 4, step + lane % 4);
  };
#pragma unroll 1
  for (int slab = 0; slab < STAGES; ++slab) fetch(slab);
  wait_for_copies<STAGES - 1>();
  __syncthreads();

  // Fragments are loaded one step ahead, so the tensor cores have work straight after a barrier.
  Sums sums = {};
  Fragments next = load(0, 0);
  for (unsigned slab = 0; k_begin + slab * TILE_K < k_end; ++slab) {
#pragma unroll
    for (int step = 4; step < TILE_K; step += 4) {
      const Fragments now = next;
      next = load(slab, step);
      now.add_products(sums);
    }
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    const Fragments now = next;
    next = load(slab + 1, 0);
    now.add_products(sums);
    fetch(slab + STAGES);
  }
  wait_for_copies<0>();

  c += blockIdx.y * size_t(m) * n;
  const auto for_each_run = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < warp_m * warp_n / WARP; i += WIDTH_C) {
      const int piece_row = i / 4 / (warp_n / 8), piece_column = i / 4 % (warp_n / 8);
      visit(&sums[piece_row][piece_column][i % 4], uint(top + y + 16 * piece_row + i / 2 % 2 * 8),
            uint(left + x + 8 * piece_column + lane % 4 * 2 + i % 2));
    }
  };
  // All the loads go first, or each would wait for the store before it.
  for_each_run([&](double* run, uint row, uint first) {
    for (int i = 0; i < WIDTH_C; ++i) {
      const uint column = min(first + i, n - 1);
      run[i] = EPILOGUE(run[i], alpha, beta, C(min(row, m - 1), column), BIAS(column));
    }
  });
  for_each_run([&](const double* run, uint row, uint first) {
    if (row < m && first < n) STORE_RUN(__global, &C(row, first), run, WIDTH_C);
  });
}
