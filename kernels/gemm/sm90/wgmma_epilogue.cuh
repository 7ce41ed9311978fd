// How a warp's sixteen rows leave their registers: through shared memory, so that C is written in
// whole lines. C_BY_BOX says that TMA can reach C.
#include "kernels/gemm/gpu/tensor_operands.cl"
#include "kernels/gemm/sm90/hopper.cuh"

using Outbox = char[2][16][line_bytes];

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T first, second;
};

// Asks for the bias and the old C of a warp's rows, long before they are added.
void prefetch_addends(const Output& out, int row, int column) {
  constexpr int width = line_bytes / sizeof(element);
  const int lane = threadIdx.x % WARP;
  prefetch_bias(out, column + lane * (TILE_N / WARP));
  for (int x = lane / 16 * width; x < TILE_N; x += 2 * width) {
    prefetch_old_c(out, row + lane % 16, column + x);
  }
}

// TMA takes each box from shared memory, while the warp goes on.
void store_by_boxes(Sums& sums, Outbox& outbox, const Output& out, const TensorMap& c_map,
                    int matrix, int row, int column) {
  constexpr int width = line_bytes / sizeof(element);
#pragma unroll
  for (int first = 0; first < TILE_N; first += width) {
    auto& box = outbox[first / width % 2];
#pragma unroll
    for (int i = first / 2; i < (first + width) / 2; ++i) {
      sums[i] = epilogue(out, row + row_of(i), column + column_of(i), sums[i]);
    }
    first == 0 ? wait_for_stores<0>() : wait_for_stores<1>();
#pragma unroll
    for (int i = 0; i < width / 2; i += 2) {
      char* place = &box[row_of(i)][column_of(i) * sizeof(element) ^ row_of(i) % 8 * 16];
      *reinterpret_cast<Pair<element>*>(place) = {narrow(sums[first / 2 + i]),
                                                  narrow(sums[first / 2 + i + 1])};
    }
    store_box(box, c_map, column + first, row, matrix);
  }
}

// Eight rows at a time. Each store starts on a line of C, since L2 is slow to take part of a
// sector.
void store_by_rows(Sums& sums, Outbox& outbox, const Output& out, int k_split, int row,
                   int column) {
  constexpr int width = TILE_N > 128 ? TILE_N / 2 : TILE_N;
  const auto at = [&](int y, int x) -> float& {
    return reinterpret_cast<float*>(outbox)[y * 128 + (x ^ y % 4 * 8)];
  };
#pragma unroll
  for (int part = 0; part < TILE_N / width * 2; ++part) {
    const int first = part / 2 * width, top = row + part % 2 * 8;
    __syncwarp();
#pragma unroll
    for (int i = first / 2 + part % 2 * 2; i < (first + width) / 2; i += 4) {
      const auto value = [&](int j) {
        return epilogue(out, row + row_of(j), column + column_of(j), sums[j]);
      };
      reinterpret_cast<Pair<float>&>(at(row_of(0), column_of(i) - first)) = {value(i),
                                                                             value(i + 1)};
    }
    __syncwarp();
#pragma unroll 2
    for (int y = 0; y < 8; ++y) {
      const int start = threadIdx.x % WARP - index_in(out, k_split, top + y, column + first) % WARP;
      float values[width / WARP + 1];
      for (int i = 0; i <= width / WARP; ++i) values[i] = at(y, (start + i * WARP) & 127);
#pragma unroll
      for (int i = 0; i <= width / WARP; ++i) {
        const int x = start + i * WARP;
        store(out, k_split, top + y, unsigned(x) < width ? column + first + x : out.n, values[i]);
      }
    }
  }
}

void store_sums(Sums& sums, Outbox& outbox, const Output& out, const TensorMap& c_map, int matrix,
                int k_split, int row, int column) {
  C_BY_BOX ? store_by_boxes(sums, outbox, out, c_map, matrix, row, column)
           : store_by_rows(sums, outbox, out, k_split, row, column);
}
