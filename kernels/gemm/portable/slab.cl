// Moves a slab of one operand, `span` rows of op(A) or columns of op(B) by TILE_K, from global
// memory to local memory in two halves: fetch() into registers, and later stash(). Other work hides
// the wait between them. In local memory a slab is always [TILE_K][span + SLAB_PADDING].
//
// The group moves it in turns, a run for each work-item in a turn. All sizes are powers of two, so
// a run's place is the sum of a part that depends on the work-item and a constant for the turn.

#include "kernels/gemm/portable/run.cl"

// Constants.
typedef struct {
  int span;
  int width;       // of a run: as wide as the operand's alignment allows
  bool along_k;    // whether neighbours in global memory differ in k
  int lanes;       // of a warp, that read different lines of the slab
  int lane_width;  // neighbouring lines of the matrix that a lane gets: see source_line()
} Layout;

#define MOST_TURNS ((TILE_M > TILE_N ? TILE_M : TILE_N) * TILE_K / GROUP_SIZE)

// One work-item's share of the moving.
typedef struct {
  uint stride;
  __global const real* sources[MOST_TURNS];  // one for each line that it reads
  real staged[MOST_TURNS + 3];
} Mover;

INLINE int run_count(Layout slab) { return slab.span * TILE_K / slab.width; }
INLINE int line_turns(Layout slab) {  // after this many, a work-item is back on its first line
  return (slab.span * (slab.along_k ? 8 : 1) / slab.width - 1) / GROUP_SIZE + 1;
}
INLINE uint own_run(void) { return (uint)get_local_id(0) % GROUP_SIZE; }

// Where a run lies in its slab. Runs along k are dealt out eight values to a line: that fills whole
// memory sectors, and with the padding puts a warp's transposed stores in 32 different banks.
INLINE uint run_line(Layout slab, uint run) {
  const uint value = run * slab.width;
  return (slab.along_k ? value / 8 : value) % slab.span;
}
INLINE uint run_depth(Layout slab, uint run) {
  const uint value = run * slab.width;
  return slab.along_k ? value % 8 + value / (8 * slab.span) * 8 : value / slab.span;
}

// A lane reads four neighbouring lines of the slab. If it cannot store four results at once, those
// are taken from further apart in the matrix, so that a warp's narrow stores still lie together.
INLINE uint source_line(Layout slab, uint run) {
  const uint line = run_line(slab, run), block = 4 * slab.lanes;
  return line / block * block + line % block / 4 * slab.lane_width +
         DEALT(line % 4, slab.lanes, slab.lane_width);
}

INLINE ulong depth_offset(const Mover* mover, Layout slab, uint depth) {
  return slab.along_k ? depth : (ulong)depth * mover->stride;
}

// Points the mover at the slab that starts at `first_line`, of `lines`, and at `first_k`, of `k`.
INLINE void aim(Mover* mover, Layout slab, __global const real* matrix, uint first_line, uint lines,
                uint first_k, uint k) {
  mover->stride = slab.along_k ? k : lines;
  matrix += depth_offset(mover, slab, first_k + run_depth(slab, own_run()));
  // Past the matrix's edge, the last line is read again. That needs no branch in the loop, and
  // those sums are never stored.
  const uint last_line = lines - (slab.along_k ? 1 : slab.width);
#pragma unroll
  for (int turn = 0; turn < line_turns(slab); ++turn) {
    const ulong line =
        min(first_line + source_line(slab, own_run() + turn * GROUP_SIZE), last_line);
    mover->sources[turn] = matrix + (slab.along_k ? line * k : line);
  }
}

// Reads the next `depth` of k, and zeros for the rest of the slab.
INLINE void fetch(Mover* mover, Layout slab, uint depth) {
  if (own_run() >= run_count(slab)) return;
#pragma unroll
  for (int turn = 0; turn * GROUP_SIZE < run_count(slab); ++turn) {
    const uint i = run_depth(slab, turn * GROUP_SIZE);
    real* values = mover->staged + turn * slab.width;
    if (depth == TILE_K || run_depth(slab, own_run()) + i < depth) {
      load_run(values, mover->sources[turn % line_turns(slab)] + depth_offset(mover, slab, i),
               slab.width);
    } else {
      for (int j = 0; j < slab.width; ++j) values[j] = 0;
    }
  }
#pragma unroll
  for (int turn = 0; turn < line_turns(slab); ++turn)
    mover->sources[turn] += depth_offset(mover, slab, depth);
}

INLINE void stash(IN_LOCAL real* to, const Mover* mover, Layout slab) {
  const int pitch = slab.span + SLAB_PADDING;
  if (own_run() >= run_count(slab)) return;
  to += run_depth(slab, own_run()) * pitch + run_line(slab, own_run());
#pragma unroll
  for (int turn = 0; turn * GROUP_SIZE < run_count(slab); ++turn) {
    const uint run = turn * GROUP_SIZE;
    IN_LOCAL real* start = to + run_depth(slab, run) * pitch + run_line(slab, run);
    const real* values = mover->staged + turn * slab.width;
    if (slab.along_k) {
#pragma unroll
      for (int j = 0; j < slab.width; ++j) start[j * pitch] = values[j];
    } else {
      STORE_RUN(IN_LOCAL, start, values, slab.width)
    }
  }
}
