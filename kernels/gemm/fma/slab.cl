// Moves a slab of one operand, `span` rows of op(A) or columns of op(B) by TILE_K, from global
// memory to local memory in two halves: fetch() into registers, and later stash(). Other work hides
// the wait between them. In local memory a slab is always [TILE_K][span + SLAB_PADDING].
//
// The group moves it in turns, a run for each work-item in a turn. All sizes are powers of two, so
// a run's place is the sum of a part that depends on the work-item and a constant for the turn.

#include "kernels/gemm/gpu/run.cl"

// Constants.
typedef struct {
  int span;
  int width;     // of a run: as wide as the operand's alignment allows
  bool k_major;  // whether neighbours in global memory differ in k
} Layout;

#define MOST_TURNS ((TILE_M > TILE_N ? TILE_M : TILE_N) * TILE_K / GROUP_SIZE)

// One work-item's share of the moving.
typedef struct {
  uint stride;
  __global const real* sources[MOST_TURNS];  // of its first pointer_count() runs
  uint lines_left;                           // in the matrix, from its first run on
  real staged[MOST_TURNS + 3];
} Mover;

INLINE int run_count(Layout slab) { return slab.span * TILE_K / slab.width; }
// Loads are scheduled best with a pointer for each line. Narrow runs have too many lines for that,
// so they share one, and test for the matrix's edge.
INLINE int pointer_count(Layout slab) {
  return slab.k_major && slab.width == 4 ? (2 * slab.span - 1) / GROUP_SIZE + 1 : 1;
}
INLINE uint own_run(void) { return (uint)get_local_id(0) % GROUP_SIZE; }

// Where a run lies in its slab. Runs along k are dealt out eight values to a line: that fills whole
// memory sectors, and with the padding puts a warp's transposed stores in 32 different banks.
INLINE uint run_line(Layout slab, uint run) {
  const uint value = run * slab.width;
  return (slab.k_major ? value / 8 : value) % slab.span;
}
INLINE uint run_depth(Layout slab, uint run) {
  const uint value = run * slab.width;
  return slab.k_major ? value % 8 + value / (8 * slab.span) * 8 : value / slab.span;
}

INLINE ulong offset(const Mover* mover, Layout slab, uint line, uint depth) {
  return slab.k_major ? (ulong)line * mover->stride + depth : (ulong)depth * mover->stride + line;
}

// Points the mover at the slab that starts at `first_line`, of `lines`, and at `first_k`.
INLINE void aim(Mover* mover, Layout slab, __global const real* matrix, uint stride,
                uint first_line, uint lines, uint first_k) {
  mover->stride = stride;
  matrix += offset(mover, slab, 0, first_k + run_depth(slab, own_run()));
  // Past the matrix's edge, the last line is read again. That needs no branch in the loop, and
  // those sums are never stored.
  const uint last_line = lines - (slab.k_major ? 1 : slab.width);
#pragma unroll
  for (int turn = 0; turn < pointer_count(slab); ++turn) {
    const uint line = min(first_line + run_line(slab, own_run() + turn * GROUP_SIZE), last_line);
    mover->sources[turn] = matrix + offset(mover, slab, line, 0);
    if (turn == 0) mover->lines_left = lines - line;
  }
}

// A slab takes at most half of a cache line from each line along k, and memory is far quicker with
// whole ones: so L2 fetches the next slab's half too. Narrower runs lose by that.
INLINE void load_slab_run(real* values, __global const real* from, Layout slab) {
#if defined(__CUDA_ARCH__) && !REAL_IS_DOUBLE
  if (slab.k_major && slab.width == 4) {
    asm volatile("ld.global.nc.L2::128B.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(values[0]), "=f"(values[1]), "=f"(values[2]), "=f"(values[3])
                 : "l"(from));
    return;
  }
#endif
  load_run(values, from, slab.width);
}

// Reads the next `depth` of k. Beyond that, and on further lines past the edge, `staged` keeps its
// values: so a mover starts as zeros, and a short slab must be its first.
INLINE void fetch(Mover* mover, Layout slab, uint depth) {
  if (own_run() >= run_count(slab)) return;
#pragma unroll
  for (int turn = 0; turn * GROUP_SIZE < run_count(slab); ++turn) {
    const int pointer = turn % pointer_count(slab);
    const uint line = run_line(slab, (turn - pointer) * GROUP_SIZE);
    const uint i = run_depth(slab, turn * GROUP_SIZE);
    if (line > 0 && line >= mover->lines_left) continue;
    if (depth < TILE_K && run_depth(slab, own_run()) + i >= depth) continue;
    load_slab_run(mover->staged + turn * slab.width,
                  mover->sources[pointer] + offset(mover, slab, line, i), slab);
  }
#pragma unroll
  for (int turn = 0; turn < pointer_count(slab); ++turn)
    mover->sources[turn] += offset(mover, slab, 0, depth);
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
    if (slab.k_major) {
#pragma unroll
      for (int j = 0; j < slab.width; ++j) start[j * pitch] = values[j];
    } else {
      STORE_RUN(IN_LOCAL, start, values, slab.width);
    }
  }
}
