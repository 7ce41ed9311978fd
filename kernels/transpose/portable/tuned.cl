// Tiles that follow the matrix's shape, and writes that fill whole sectors of memory.
//
// A tile is walked as one line of elements, WIDTH at a time, first along A's rows and then along
// B's. So a tile that spans a narrow matrix is one unbroken run there, and idles no work-item.
//
// Two groups that write halves of one sector cost memory far more than one that writes all of it.
// So where B's rows do not start on a sector, each column of the tile is moved up until it does.
// The group reads a halo of SECTOR - 1 more rows for that, mostly from the cache.

#include "kernels/transpose/portable/operands.cl"

#define HALO (SECTOR - 1)
#define READ_ROWS (HALO + TILE_ROWS)
#define PITCH (TILE_COLUMNS | 1)  // odd, so that a column crosses all banks
#define STEP (GROUP_SIZE * WIDTH)
#define READ_STEPS ((READ_ROWS * TILE_COLUMNS + STEP - 1) / STEP)
#define WRITE_STEPS ((TILE_ROWS * TILE_COLUMNS + STEP - 1) / STEP)

typedef struct ALIGNED(WIDTH * sizeof(real)) {
  real at[WIDTH];
} Vector;

typedef struct {
  uint line, offset;
  ulong distance;  // from the tile's corner, in the matrix
} Place;

// Element `i` of a work-item's vector, after `step` steps along lines of `length` elements that lie
// `stride` apart. A length that does not divide into vectors by powers of two is the whole stride.
INLINE Place place(uint step, uint i, uint length, ulong stride) {
  const uint own = (uint)get_local_id(0) % GROUP_SIZE * WIDTH, passed = step * STEP + i;
  if (length < WIDTH || (length & (length - 1)) != 0) {
    const Place in_run = {(own + passed) / length, (own + passed) % length, (ulong)own + passed};
    return in_run;
  }
  // A part that is the same at every step, and one that is the same for every work-item.
  const ulong own_distance = own / length * stride + own % length;
  const Place at = {own / length + passed / length, own % length + passed % length,
                    own_distance + (passed / length * stride + passed % length)};
  return at;
}

// The part of a tile that lies in A. The first tiles begin above it.
typedef struct {
  uint top, bottom, right;
} Bounds;

INLINE bool within(Bounds bounds, uint row, uint column) {
  return (row >= bounds.top) & (row < bounds.bottom) & (column < bounds.right);
}

INLINE void read_tile(IN_LOCAL real* tile, __global const real* corner, uint stride, bool whole,
                      Bounds bounds) {
  Vector vectors[READ_STEPS];  // so that all reads are in flight at once
#pragma unroll
  for (uint step = 0; step < READ_STEPS; ++step) {
    const Place at = place(step, 0, TILE_COLUMNS, stride);
    const Vector zeros = {{0}};
    vectors[step] = zeros;
    if (whole ? at.line < READ_ROWS : within(bounds, at.line, at.offset)) {
      vectors[step] = *(__global const Vector*)(corner + at.distance);
    }
  }
#pragma unroll
  for (uint n = 0; n < READ_STEPS * WIDTH; ++n) {
    const Place at = place(n / WIDTH, n % WIDTH, TILE_COLUMNS, stride);
    if (at.line < READ_ROWS) tile[at.line * PITCH + at.offset] = vectors[n / WIDTH].at[n % WIDTH];
  }
}

INLINE void write_tile(IN_LOCAL const real* tile, __global real* corner, uint stride, uint left,
                       bool whole, Bounds bounds) {
#pragma unroll
  for (uint step = 0; step < WRITE_STEPS; ++step) {
    const Place at = place(step, 0, TILE_ROWS, stride);
    const uint first_row = HALO - (left + at.line) * stride % SECTOR;
    if (whole ? at.line < TILE_COLUMNS : within(bounds, first_row + at.offset, at.line)) {
      Vector vector;
#pragma unroll
      for (uint i = 0; i < WIDTH; ++i) {
        const Place element = place(step, i, TILE_ROWS, stride);
        vector.at[i] = tile[(first_row + element.offset) * PITCH + element.line];
      }
      // Indexed as vectors: after a cast of the sum, NVIDIA's compiler splits the store.
      ((__global Vector*)corner)[(at.distance + first_row) / WIDTH] = vector;
    }
  }
}

// Groups take the tiles in A's order, or `downwards` in B's. A line of them has `tiles_in_line`.
__kernel GROUP_SHAPE(GROUP_SIZE, 1, RESIDENT) void tuned(TRANSPOSE_PARAMETERS, uint downwards,
                                                         uint tiles_in_line) {
  __local real tile[READ_ROWS * PITCH];
  const uint fast = (uint)get_group_id(0) % tiles_in_line;
  const uint slow = (uint)get_group_id(0) / tiles_in_line;
  const int top = (downwards ? fast : slow) * TILE_ROWS - HALO;
  const uint left = (downwards ? slow : fast) * TILE_COLUMNS;
  __global const real* from = a + ((long)top * columns + left);
  __global real* to = b + ((long)left * rows + top);
  const Bounds bounds = {max(-top, 0), min(rows - top, (uint)READ_ROWS),
                         min(columns - left, (uint)TILE_COLUMNS)};

  // Each half is compiled twice, so that only the tiles at A's edges pay for checks.
  const bool whole = top >= 0 && bounds.bottom == READ_ROWS && bounds.right == TILE_COLUMNS;
  if (whole) {
    read_tile(tile, from, columns, true, bounds);
  } else {
    read_tile(tile, from, columns, false, bounds);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (whole) {
    write_tile(tile, to, rows, left, true, bounds);
  } else {
    write_tile(tile, to, rows, left, false, bounds);
  }
}
