// Warps that wait for their first stage sample the inputs for findings.cuh, a patch each. Every
// block reads the same sample, so all come to one verdict with no word between them.
#include "kernels/gemm/cuda/findings.cuh"
#include "kernels/gemm/cuda/hopper.cuh"
#include "kernels/gemm/cuda/runs.cuh"

static_assert(stretch_terms == quad_depth && patch_stretches == WARP / 4);

// A quad has one stretch: a row of each operand. K must be a stretch long at least.
Findings survey_patch(int patch, Operand a, Operand b) {
  // The patches take the quarters of each dimension in a different order.
  const auto start = [&](int size, int order) {
    return size / (2 * survey_patches) * ((patch ^ order) * 2 + 1) / 8 * 8;
  };
  const int quad = threadIdx.x % WARP / 4;
  const int k = start(a.depth - stretch_terms, 0) + threadIdx.x % 4 * run_length;
  const Run from_a = load_run(a, start(a.rows, 1) + quad, k, k + run_length);
  const Run from_b = load_run(b, start(b.rows, 2) + quad, k, k + run_length);

  Stretch stretch;
  unsigned a_count = 0, b_count = 0, a_bits = 0, b_bits = 0;
  for (int i = 0; i < run_length; ++i) {
    const float x = from_a.at[i], y = from_b.at[i];
    stretch.add(x * y);
    a_count += x != 0, b_count += y != 0, a_bits |= as_uint(x), b_bits |= as_uint(y);
  }
  for (int lanes = 1; lanes < 4; lanes *= 2) {
    const auto other = [&](auto value) { return __shfl_xor_sync(~0U, value, lanes); };
    stretch = {stretch.sum + other(stretch.sum), stretch.squares + other(stretch.squares),
               fmaxf(stretch.largest_square, other(stretch.largest_square)),
               stretch.terms + other(stretch.terms)};
  }
  const auto quads_where = [](bool holds) { return __popc(__ballot_sync(~0U, holds)) / 4; };
  const auto values = [](unsigned count, unsigned bits) {
    return Values::of_patch(__reduce_add_sync(~0U, count), in_any_lane(has_low_part(bits)));
  };
  return {values(a_count, a_bits), values(b_count, b_bits), quads_where(stretch.cancels()),
          quads_where(stretch.is_dominated()), quads_where(stretch.piles_up())};
}

struct Verdict {
  float shortfall;
  bool suits_split, wants_parking, wants_fourth_product;
};

// In shared memory.
class Survey {
 public:
  void init() { taken_.init(survey_patches), concluded_.init(1); }

  // By a whole warp.
  void take(int patch, Operand a, Operand b) {
    const Findings findings = survey_patch(patch, a, b);
    if (threadIdx.x % WARP != 0) return;
    patches_[patch] = findings;
    taken_.arrive();
  }

  // By one thread.
  void conclude(int m, int n, int k) {
    taken_.wait(0);
    Findings all;
    for (const Findings& patch : patches_) all.add(patch);
    verdict_ = {all.shortfall(), all.suit_split(m, n, k), all.want_parking(),
                all.want_fourth_product(k)};
    concluded_.arrive();
  }

  const Verdict& verdict() {
    concluded_.wait(0);
    return verdict_;
  }

 private:
  Barrier taken_, concluded_;
  Findings patches_[survey_patches];
  Verdict verdict_;
};
static_assert(sizeof(Survey) <= 256, "the hosts of its kernels leave no more room");
