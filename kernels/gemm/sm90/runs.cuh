// Reads an operand in runs of eight values of k, four runs to a quad of lanes. Whichever way the
// operand lies, a warp's eight quads then read whole sectors.
#include "kernels/gemm/gpu/ptx.cl"
#include "kernels/gemm/gpu/tensor_operands.cl"

constexpr int run_length = 8;
constexpr int quad_depth = 4 * run_length;

struct alignas(16) Run {
  element at[run_length];
};

Run load_run(Operand from, int row, int k, int k_end) {
  const element* first = address_of(from, row, k);
  const size_t stride = from.k_major ? 1 : from.stride;
  Run run{};
  if (from.k_major && from.alignment * sizeof(element) == 16 && k + run_length <= k_end) {
    run = *reinterpret_cast<const Run*>(first);
  } else if (k + run_length <= k_end) {
    for (int i = 0; i < run_length; ++i) run.at[i] = first[i * stride];
  } else {
    for (int i = 0; i < run_length; ++i) run.at[i] = k + i < k_end ? first[i * stride] : 0;
  }
  return run;
}
