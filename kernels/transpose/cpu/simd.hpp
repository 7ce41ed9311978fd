// The SIMD routines, in the best instruction set that the processor has.
#pragma once

#include <tuple>

#include "common/arithmetic.hpp"
#include "kernels/transpose/cpu/matrices.hpp"

namespace ladder::transpose::cpu {

// The part of a large matrix that is written in whole cache lines, cut into tiles.
template <class T>
struct Streaming {
  static constexpr std::size_t tile_rows = 8 * line<T>;
  static constexpr std::size_t tile_columns = 256;
  static constexpr std::size_t buffer_size =
      2 * (2 * line<T> + tile_rows) * (line<T> + tile_columns);

  // Needs at least tile_rows rows, and B aligned to a line.
  explicit Streaming(const Matrices<T>& whole) : halo(whole.rows % line<T> == 0 ? 0 : line<T>) {
    // A ragged last patch reads on into the rows below.
    const std::size_t spare_rows = whole.columns % 4 == 0 ? 0 : 3;
    body =
        whole.block(halo, 0, (whole.rows - halo - spare_rows) / line<T> * line<T>, whole.columns);
  }

  std::size_t down() const { return ceil_div(body.rows, tile_rows); }
  std::size_t across() const { return ceil_div(body.columns, tile_columns); }
  std::size_t tiles() const { return down() * across(); }
  // Along A's rows is faster, but going down lets a tile hand the next one its halo.
  Matrices<T> tile(std::size_t index) const {
    const std::size_t row = halo > 0 ? index % down() : index / across();
    const std::size_t column = halo > 0 ? index / down() : index % across();
    return body.block(row * tile_rows, column * tile_columns, tile_rows, tile_columns);
  }

  // Where B's rows do not start on a line, each column of the body is moved up until it does, by
  // less than this. Only A's rows from `halo` up to body.rows are then sure to be covered.
  std::size_t halo;
  Matrices<T> body{};
};

template <class T>
struct Simd {
  const char* target;
  // For a block that is in the cache.
  void (*transpose_block)(const Matrices<T>& block);
  // `buffers` holds Streaming::buffer_size elements, aligned to a line.
  void (*stream_tiles)(const Streaming<T>& plan, std::size_t first, std::size_t end, T* buffers);
};

using Simds = std::tuple<Simd<float>, Simd<double>>;
Simds best_simds();

template <class T>
Simd<T> best_simd() {
  return std::get<Simd<T>>(best_simds());
}

}  // namespace ladder::transpose::cpu
