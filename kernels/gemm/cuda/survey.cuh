// One spare warp samples the inputs for findings.cuh, while the others multiply. Every block reads
// the same sample, so all come to one verdict with no word between them.
#include "kernels/gemm/cuda/findings.cuh"
#include "kernels/gemm/cuda/hopper.cuh"
#include "kernels/gemm/cuda/runs.cuh"

static_assert(stretch_terms == quad_depth && patch_stretches == WARP / 4);

// A quad has one stretch: a row of each operand. K must be a stretch long at least.
void survey_patch(Findings& findings, int patch, Operand a, Operand b) {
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
  findings.a.add_patch(__reduce_add_sync(~0U, a_count));
  findings.b.add_patch(__reduce_add_sync(~0U, b_count));
  findings.cancelled += quads_where(stretch.cancels());
  findings.dominated += quads_where(stretch.is_dominated());
  findings.piled_up += quads_where(stretch.piles_up());
  findings.a.has_low_parts |= in_any_lane(has_low_part(a_bits));
  findings.b.has_low_parts |= in_any_lane(has_low_part(b_bits));
}

struct Verdict {
  float shortfall;
  bool suits_split, wants_parking;
};

// In shared memory.
class Survey {
 public:
  void init() { done_.init(1); }

  // By a whole warp.
  void take(Operand a, Operand b) {
    Findings findings;
#pragma unroll 1
    for (int patch = 0; patch < survey_patches; ++patch) survey_patch(findings, patch, a, b);
    if (threadIdx.x % WARP != 0) return;
    verdict_ = {findings.shortfall(), findings.suit_split(a.rows, b.rows, a.depth),
                findings.want_parking()};
    done_.arrive();
  }

  const Verdict& verdict() {
    done_.wait(0);
    return verdict_;
  }

 private:
  Barrier done_;
  Verdict verdict_;
};
