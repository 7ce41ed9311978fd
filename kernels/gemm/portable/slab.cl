// Moves a slab of one operand, `span` rows of op(A) or columns of op(B) by TILE_K, from global
// memory to local memory in two halves: fetch() into registers, and later stash(). Other work hides
// the wait between them. In local memory a slab is always [TILE_K][span + SLAB_PADDING].

#include "kernels/gemm/portable/run.cl"

typedef struct {
  // Constants.
  int span;
  int width;     // of a run: as wide as the operand's alignment allows
  bool along_k;  // whether neighbours in global memory differ in k

  __global const real* data;  // at the slab's first k
  uint stride;
  uint first;   // row or column
  uint extent;  // M or N
} Slab;

// Where a run lies in its slab. Runs along k are dealt out eight values to a row: that fills whole
// memory sectors, and with the padding puts a warp's transposed stores in 32 different banks.
INLINE uint run_line(Slab slab, uint run) {
  return slab.along_k ? run / (8 / slab.width) % slab.span : run * slab.width % slab.span;
}
INLINE uint run_depth(Slab slab, uint run) {
  const uint value = run * slab.width;
  return slab.along_k ? value % 8 + value / (8 * slab.span) * 8 : value / slab.span;
}

INLINE int run_count(Slab slab) { return slab.span * TILE_K / slab.width; }
INLINE int turn_count(Slab slab) { return (run_count(slab) + GROUP_SIZE - 1) / GROUP_SIZE; }
INLINE bool run_exists(Slab slab, uint run) {
  return run_count(slab) % GROUP_SIZE == 0 || run < run_count(slab);
}

// The registers that fetch() fills.
#define STAGED(span) ((span)*TILE_K / GROUP_SIZE + 4)

// Reads the first `depth` of k, and zeros for the rest.
INLINE void fetch(real* staged, Slab slab, uint depth) {
#pragma unroll
  for (int turn = 0; turn < turn_count(slab); ++turn) {
    const uint run = turn * GROUP_SIZE + (uint)get_local_id(0);
    // Past the matrix's edge, the last line is read again: those sums are never stored.
    const uint last_line = slab.extent - (slab.along_k ? 1 : slab.width);
    const ulong line = min(slab.first + run_line(slab, run), last_line);
    const ulong i = run_depth(slab, run);
    real* values = staged + turn * slab.width;
    if (run_exists(slab, run) && (depth == TILE_K || i < depth)) {
      load_run(values, slab.data + (slab.along_k ? line * slab.stride + i : i * slab.stride + line),
               slab.width);
    } else {
#pragma unroll
      for (int j = 0; j < slab.width; ++j) values[j] = 0;
    }
  }
}

INLINE void stash(IN_LOCAL real* to, const real* staged, Slab slab) {
  const int pitch = slab.span + SLAB_PADDING;
#pragma unroll
  for (int turn = 0; turn < turn_count(slab); ++turn) {
    const uint run = turn * GROUP_SIZE + (uint)get_local_id(0);
    if (!run_exists(slab, run)) continue;
    IN_LOCAL real* start = to + run_depth(slab, run) * pitch + run_line(slab, run);
    const real* values = staged + turn * slab.width;
    if (slab.along_k) {
#pragma unroll
      for (int j = 0; j < slab.width; ++j) start[j * pitch] = values[j];
    } else {
      STORE_RUN(IN_LOCAL, start, values, slab.width)
    }
  }
}

INLINE void advance(Slab* slab, uint depth) {
  slab->data += slab->along_k ? depth : (ulong)depth * slab->stride;
}
