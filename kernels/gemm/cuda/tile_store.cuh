// How a warp's sixteen rows leave wgmma.cu: through shared memory, a 128-byte line of each at a
// time. With C_BY_BOX the copy engine takes them from there, while the warp starts its next tile.
#include "kernels/gemm/cuda/hopper.cuh"
#include "kernels/gemm/tensor/matrices.cl"

using Sums = float[TILE_N / 2];
using Outbox = char[2][16][line_bytes];

#if C_BY_BOX
using Staged = element;
#else
using Staged = float;
#endif

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T first, second;
};

// Asks for the bias and the old C of a warp's rows, long before they are added.
void prefetch_addends(const Output& out, int row, int column) {
  constexpr int width = line_bytes / sizeof(element);
  const int lane = threadIdx.x % WARP;
  prefetch_bias(out, column + threadIdx.x);
  for (int x = lane / 16 * width; x < TILE_N; x += 2 * width) {
    prefetch_old_c(out, row + lane % 16, column + x);
  }
}

void store_sums(Sums& sums, Outbox& outbox, const Output& out, const TensorMap& c_map, int slice,
                int row, int column) {
  constexpr int width = line_bytes / sizeof(Staged);
  const auto staged = [](float value) -> Staged { return C_BY_BOX ? narrow(value) : value; };
#pragma unroll
  for (int first = 0; first < TILE_N; first += width) {
    auto& box = outbox[first / width % 2];
    const auto at = [&](int y, int x) { return &box[y][x * sizeof(Staged) ^ y % 8 * 16]; };
#pragma unroll
    for (int i = first / 2; i < (first + width) / 2; ++i) {
      sums[i] = finished(out, row + row_of(i), column + column_of(i), sums[i]);
    }
    if (C_BY_BOX) first == 0 ? wait_for_stores<0>() : wait_for_stores<1>();
#pragma unroll
    for (int i = 0; i < width / 2; i += 2) {
      *reinterpret_cast<Pair<Staged>*>(at(row_of(i), column_of(i))) = {
          staged(sums[first / 2 + i]), staged(sums[first / 2 + i + 1])};
    }

    if (C_BY_BOX) {
      store_box(box, c_map, column + first, row);
    } else {
      const int x = threadIdx.x % WARP;
      float values[16];
      __syncwarp();
      for (int y = 0; y < 16; ++y) values[y] = *reinterpret_cast<Staged*>(at(y, x));
      __syncwarp();
#pragma unroll
      for (int y = 0; y < 16; ++y) store(out, slice, row + y, column + first + x, values[y]);
    }
  }
}
