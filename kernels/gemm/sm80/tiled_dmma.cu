// Float64 on the tensor cores. Asynchronous copies keep a ring of slabs filling in shared memory,
// while four warps multiply the oldest by DMMA, each for a quarter of the block's tile of C.
//
// The blocks along y each take `split_depth` of K, and write an M by N matrix of their own.
#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/gpu/ptx.cl"

constexpr int threads = 4 * WARP;
constexpr int warp_m = TILE_M / 2, warp_n = TILE_N / 2;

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

// Four values of k, from `first` on. `row` and `column` are the lane's first in each operand.
void add_products(Sums& sums, const Stage& stage, int row, int column, int first) {
  const int k = first + threadIdx.x % 4;
#pragma unroll
  for (int i = 0; i < warp_m / 16; ++i) {
#pragma unroll
    for (int j = 0; j < warp_n / 8; ++j) {
      mma_f64(sums[i][j], stage.a(row + 16 * i, k), stage.a(row + 16 * i + 8, k),
              stage.b(column + 8 * j, k));
    }
  }
}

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
  const int y = warp / 2 * warp_m + lane / 4, x = warp % 2 * warp_n;
  Sums sums = {};
#pragma unroll 1
  for (int slab = 0; slab < STAGES - 1; ++slab) fetch(slab);
  for (unsigned slab = 0; k_begin + slab * TILE_K < k_end; ++slab) {
    wait_for_copies<STAGES - 2>();
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE_K; step += 4) {
      add_products(sums, stages[slab % STAGES], y, x + lane / 4, step);
      if (step == 0) fetch(slab + STAGES - 1);  // once the tensor cores have work
    }
  }
  wait_for_copies<0>();

  c += blockIdx.y * size_t(m) * n;
  const auto for_each_sum = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < warp_m * warp_n / WARP; ++i) {
      const int piece_row = i / 4 / (warp_n / 8), piece_column = i / 4 % (warp_n / 8);
      visit(sums[piece_row][piece_column][i % 4], uint(top + y + 16 * piece_row + i / 2 % 2 * 8),
            uint(left + x + 8 * piece_column + lane % 4 * 2 + i % 2));
    }
  };
  // All the loads go first, or each would wait for the store before it.
  for_each_sum([&](double& sum, uint row, uint column) {
    column = min(column, n - 1);
    sum = EPILOGUE(sum, alpha, beta, C(min(row, m - 1), column), BIAS(column));
  });
  for_each_sum([&](double sum, uint row, uint column) {
    if (row < m && column < n) C(row, column) = sum;
  });
}
