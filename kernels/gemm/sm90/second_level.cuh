// A second level for long sums, so that a warp's running sums stay small and round less. The
// fast-growing sums of one sign need it most.
#include "kernels/gemm/sm90/hopper.cuh"

bool time_to_flush(int depth) {
  return FLUSH_DEPTH > 0 && depth > 0 && depth % max(1, FLUSH_DEPTH) == 0;
}

// There are no registers left for it, so it is in local memory, and untouched until needed.
class SecondLevel {
 public:
  // Takes over the sums, and clears them.
  void take(Sums& sums) {
    add_to(sums);
#pragma unroll
    for (int i = 0; i < TILE_N / 2; ++i) {
      held_[i] = sums[i];
      sums[i] = 0;
    }
    used_ = true;
  }

  void add_to(Sums& sums) const {
    if (!used_) return;
#pragma unroll
    for (int i = 0; i < TILE_N / 2; ++i) sums[i] += held_[i];
  }

 private:
  volatile float held_[TILE_N / 2];
  bool used_ = false;
};
