// Split-K with no second launch: the blocks of a cluster add up their tiles through each other's
// shared memory, and each finishes its share of the elements.
#include "kernels/gemm/cuda/hopper.cuh"
#include "kernels/gemm/tensor/matrices.cl"

template <int rows, int columns>
struct SharedTile {
  alignas(16) float at[rows][columns + 4];  // padded against bank conflicts
};

// Called by the consumer warps, once they have written the tile. A thread takes four columns.
template <int rows, int columns>
void store_cluster_sum(const SharedTile<rows, columns>& tile, const Output& out, int slice, int row,
                       int column) {
  constexpr int across = columns / 4, threads = CLUSTER * consumer_warps * WARP;
  constexpr int turns = (rows * across - 1) / threads + 1;
  const unsigned warp = threadIdx.x / WARP * CLUSTER + blockIdx.x % CLUSTER;
  const unsigned thread = warp * WARP + threadIdx.x % WARP;
  const auto y = [&](int turn) { return (turn * threads + thread) / across; };
  const auto x = [&](int turn) { return (turn * threads + thread) % across * 4; };
  CLUSTER > 1 ? sync_cluster() : sync_consumers();

  float sums[turns][4] = {};
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const auto own = reinterpret_cast<const float4*>(&tile.at[y(turn)][x(turn)]);
#pragma unroll
    for (int rank = 0; rank < CLUSTER; ++rank) {
      float4 four{};
      if (y(turn) < rows) four = CLUSTER > 1 ? read_twin(rank, *own) : *own;
      sums[turn][0] += four.x, sums[turn][1] += four.y;
      sums[turn][2] += four.z, sums[turn][3] += four.w;
    }
  }
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    for (int i = 0; i < 4; ++i) {
      sums[turn][i] = finished(out, row + y(turn), column + x(turn) + i, sums[turn][i]);
    }
    settle(sums[turn]);
  }

  if (CLUSTER > 1) arrive_at_cluster();
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const int c_row = y(turn) < rows ? row + y(turn) : out.m, c_column = column + x(turn);
    const float* four = sums[turn];
    const float4 vector{four[0], four[1], four[2], four[3]};
    if (!C_BY_FOUR) {
      for (int i = 0; i < 4; ++i) store(out, slice, c_row, c_column + i, four[i]);
    } else if (c_row < out.m && c_column < out.n) {
      static_cast<float4*>(out.c)[index_in(out, slice, c_row, c_column) / 4] = vector;
    }
  }
  if (CLUSTER > 1) wait_for_cluster();  // a block's tile must outlive its readers
}
