// How a warp's sixteen rows leave their registers: through shared memory, so that C is written in
// whole lines. C_BY_BOX says that TMA can reach C.
#include "kernels/gemm/gpu/tensor_operands.cl"
#include "kernels/gemm/sm90/hopper.cuh"

using Outbox = char[2][16][line_bytes];

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T first, second;
};

// Asks for the bias and the old C of a warp's rows, long before they are added. The lanes keep the
// bias between them.
class Addends {
 public:
  Addends(const Output& out, int row, int column) {
    const int lane = threadIdx.x % WARP;
    for (int x = 0; HAS_BIAS && x < TILE_N; x += WARP) {
      bias_[x / WARP] = out.bias[min(column + x + lane, out.n - 1)];
    }
    prefetch_old_c(out, row, column, 16, TILE_N);
  }

  // For the lane's `index`th sum. All lanes ask together.
  float bias(int index) const {
    return HAS_BIAS ? from_lane(widen(bias_[index / 16]), column_of(index % 16)) : 0;
  }

 private:
  element bias_[(TILE_N - 1) / WARP + 1];
};

// For a lane's four sums from `first` on, where C is aligned: two columns in each of two rows.
void finish_four(Sums& sums, int first, const Output& out, const Addends& addends, int row,
                 int column) {
  const float bias[] = {addends.bias(first), addends.bias(first + 1)};
  for (int i = first; i < first + 4; i += 2) {
    const auto old = reinterpret_cast<const Pair<element>*>(
        old_c(out, row + row_of(i), min(column + column_of(i), out.n - 2)));
    const Pair<element> pair = READS_C ? *old : Pair<element>{};
    sums[i] = epilogue_with(out, sums[i], &pair.first, bias[0]);
    sums[i + 1] = epilogue_with(out, sums[i + 1], &pair.second, bias[1]);
  }
}

// TMA takes each box from shared memory, while the warp goes on.
void store_by_boxes(Sums& sums, Outbox& outbox, const Output& out, const Addends& addends,
                    const TensorMap& c_map, int matrix, int row, int column) {
  constexpr int width = line_bytes / sizeof(element);
  // Boxes can share a line of C, which is slow to read just after a store. So the reads go first,
  // for as many boxes as registers allow.
  constexpr int at_once = READS_C ? 4 * width : width;
#pragma unroll
  for (int first = 0; first < TILE_N; first += width) {
    auto& box = outbox[first / width % 2];
#pragma unroll
    for (int i = first / 2; i < (first + at_once) / 2; i += 4) {
      if (first % at_once == 0 && i < TILE_N / 2) finish_four(sums, i, out, addends, row, column);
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
void store_by_rows(Sums& sums, Outbox& outbox, const Output& out, const Addends& addends,
                   int k_split, int row, int column) {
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
        const element* old = old_c(out, row + row_of(j), column + column_of(j));
        return epilogue_with(out, sums[j], old, addends.bias(j));
      };
      reinterpret_cast<Pair<float>&>(at(row_of(0), column_of(i) - first)) = {value(i),
                                                                             value(i + 1)};
    }
    __syncwarp();
#pragma unroll 2
    for (int y = 0; y < 8; ++y) {
      const int start = threadIdx.x % WARP - index_in(out, k_split, top + y, column + first) % WARP;
      stored* const to = address_in(out, k_split, top + y, column + first) + start;
      const unsigned columns = top + y < out.m ? max(min(out.n - column - first, width), 0) : 0;
      float values[width / WARP + 1];
      for (int i = 0; i <= width / WARP; ++i) values[i] = at(y, (start + i * WARP) & 127);
#pragma unroll
      for (int i = 0; i <= width / WARP; ++i)
        store_if(unsigned(start + i * WARP) < columns, to + i * WARP, values[i]);
    }
  }
}

void store_sums(Sums& sums, Outbox& outbox, const Output& out, const Addends& addends,
                const TensorMap& c_map, int matrix, int k_split, int row, int column) {
  C_BY_BOX ? store_by_boxes(sums, outbox, out, addends, c_map, matrix, row, column)
           : store_by_rows(sums, outbox, out, addends, k_split, row, column);
}
