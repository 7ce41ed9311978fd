// Which tiles of C a resident block takes, and in what order.
#include "kernels/gemm/sm90/hopper.cuh"

#ifndef CLUSTER_M
#define CLUSTER_M 1
#define CLUSTER_N 1
#endif
constexpr int cluster_size = CLUSTER_M * CLUSTER_N;

struct Tile {
  unsigned number;  // among those of all blocks
  unsigned matrix;
  int row, column, k_split, k_begin, k_end;
};

unsigned count_splits(int k, int split_depth) { return SPLIT_K ? (k - 1) / split_depth + 1 : 1; }

// Tiles go down a band of rows before they go across, so that those in flight share lines in L2.
template <class Visit>
void for_each_tile(int m, int n, int k, int split_depth, unsigned matrices, Visit visit) {
  constexpr unsigned band = 16 / CLUSTER_M;
  const unsigned down = (m - 1) / (CLUSTER_M * tile_m) + 1;
  const unsigned across = (n - 1) / (CLUSTER_N * TILE_N) + 1;
  const unsigned k_splits = count_splits(k, split_depth);
  const unsigned count = down * across * k_splits * (BATCHED ? matrices : 1);
  const unsigned rank = blockIdx.x % cluster_size, clusters = gridDim.x / cluster_size;
  // In a batch the clusters move up a place each wave, or some could get only tiles at the edge.
  const auto next = [&](unsigned index) {
    return !BATCHED ? index + clusters : index + 1 + ((index + 1) % clusters == 0 ? 0 : clusters);
  };
  for (unsigned index = blockIdx.x / cluster_size; index < count; index = next(index)) {
    const unsigned layer = SPLIT_K || BATCHED ? index / (down * across) : 0;
    const unsigned matrix = BATCHED ? layer / k_splits : 0, place = index - layer * down * across;
    const int k_split = layer - matrix * k_splits;
    const unsigned top = place / (band * across) * band, height = min(band, down - top);
    const unsigned y = top + (place - top * across) % height, x = (place - top * across) / height;
    visit(Tile{.number = index * cluster_size + rank,
               .matrix = matrix,
               .row = int(y * CLUSTER_M + rank % CLUSTER_M) * tile_m,
               .column = int(x * CLUSTER_N + rank / CLUSTER_M) * TILE_N,
               .k_split = k_split,
               .k_begin = k_split * split_depth,
               .k_end = min(k, (k_split + 1) * split_depth)});
  }
}
