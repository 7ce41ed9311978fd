// Split-K with no second launch: the blocks of a cluster add up their tiles through each other's
// shared memory, and each finishes its share of the elements.
#include "kernels/gemm/gpu/tensor_operands.cl"
#include "kernels/gemm/sm90/hopper.cuh"

template <int rows, int columns>
struct SharedTile {
  alignas(16) float at[rows][columns + TILE_PADDING];
};

// Called by the consumer warps, once they have written the tile. A thread takes four columns if it
// can store them at once.
template <int rows, int columns>
void store_cluster_sum(const SharedTile<rows, columns>& tile, const Output& out, int k_split,
                       int row, int column) {
  constexpr int width = C_BY_FOUR ? 4 : 1;
  constexpr int across = columns / width, down = CLUSTER * consumer_warps * WARP / across;
  constexpr int turns = (rows - 1) / down + 1;
  const unsigned warp = threadIdx.x / WARP * CLUSTER + blockIdx.x % CLUSTER;
  const unsigned thread = warp * WARP + threadIdx.x % WARP;
  // A thread keeps to its columns, and takes `own_rows` rows, `down` apart.
  const int x = thread % across * width, y = thread / across;
  const int own_rows =
      y < down && column + x < out.n ? (min(rows, out.m - row) - y + down - 1) / down : 0;
  CLUSTER > 1 ? sync_cluster() : sync_consumers();

  struct alignas(width * sizeof(float)) Piece {
    float at[width];
  };
  Piece sums[turns];
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const auto own = reinterpret_cast<const Piece*>(&tile.at[y + turn * down][x]);
#pragma unroll
    for (int rank = 0; rank < CLUSTER; ++rank) {
      Piece piece{};
      if (turn < own_rows) piece = CLUSTER > 1 ? twin(rank, *own) : *own;
      for (int i = 0; i < width; ++i)
        sums[turn].at[i] = rank > 0 ? sums[turn].at[i] + piece.at[i] : piece.at[i];
    }
  }
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    for (int i = 0; i < width; ++i) {
      sums[turn].at[i] = epilogue(out, row + y + turn * down, column + x + i, sums[turn].at[i]);
    }
  }
  float* const first = address_in(out, k_split, row + y, column + x);
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    if (turn < own_rows)
      *reinterpret_cast<Piece*>(first + size_t(out.stride) * (turn * down)) = sums[turn];
  }
  // A block's tile must outlive its readers. Each value that was read has been stored, so the reads
  // are over, and nothing is left to order.
  if (CLUSTER > 1) arrive_relaxed(), wait_for_cluster();
}
