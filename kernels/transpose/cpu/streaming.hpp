// The part of a large matrix that is written in whole cache lines, cut into tiles.
#pragma once

#include "common/arithmetic.hpp"
#include "kernels/transpose/cpu/matrices.hpp"

namespace ladder::transpose::cpu {

// Memory is read and written at full speed from this many elements on end. It is a tile's side.
template <class T>
constexpr std::size_t run = 8 * line<T>;

// With a few odd rows, a slab is read back from its buffer before the stores there have landed.
constexpr bool suits_streaming(std::size_t rows, std::size_t columns) {
  return (rows >= 40 || rows % 8 == 0) && columns >= 4;
}

template <class T>
struct Streaming {
  static constexpr std::size_t most_rows = 320;                 // of a tile
  static constexpr std::size_t usual_pitch = run<T> + line<T>;  // of a buffered column, with a halo
  static constexpr std::size_t buffer_size = 2 * usual_pitch * run<T>;
  static_assert(2 * most_rows * line<T> <= buffer_size);

  // B must be aligned to a line.
  explicit Streaming(const Matrices<T>& whole) {
    if (whole.rows <= most_rows) {
      tile_rows = whole.rows;
      body = whole.block(0, 0, whole.rows, whole.columns / line<T> * line<T>);
    } else {
      // A narrow matrix is read in one unbroken run.
      const bool is_narrow = whole.columns < 4 * run<T>;
      if (is_narrow) tile_columns = whole.columns;
      // Where A's rows do not start on a line, slabs of one line would load each line twice.
      if (!is_narrow && whole.columns % line<T> != 0) slab_columns = run<T>;
      halo = whole.rows % line<T> == 0 ? 0 : line<T>;
      // A ragged last patch reads on into the rows below.
      const std::size_t spare_rows = whole.columns % 4 == 0 ? 0 : 3;
      const std::size_t lines = (whole.rows - halo - spare_rows) / line<T>;
      body = whole.block(halo, 0, lines * line<T>, whole.columns);
    }
  }

  std::size_t across() const { return ceil_div(body.columns, tile_columns); }
  std::size_t tiles() const { return ceil_div(body.rows, tile_rows) * across(); }
  Matrices<T> tile(std::size_t index) const {
    return body.block(index / across() * tile_rows, index % across() * tile_columns, tile_rows,
                      tile_columns);
  }

  // With all of A's rows, a tile is one unbroken run in B.
  bool spans_rows() const { return tile_rows == body.b_stride; }

  std::size_t tile_rows = run<T>;
  std::size_t tile_columns = run<T>;
  std::size_t slab_columns = line<T>;  // few, so that the buffers stay in the first-level cache
  // Where B's rows do not start on a line, each column of the body is moved up until it does, by
  // less than this. Only A's rows from `halo` up to body.rows are then sure to be covered.
  std::size_t halo = 0;
  Matrices<T> body{};
};

}  // namespace ladder::transpose::cpu
