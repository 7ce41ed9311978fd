// Copies an operand that wgmma.cu cannot read where it is, into rows that lie along K and start on
// multiples of 16 bytes.
#include "kernels/gemm/cuda/runs.cuh"

extern "C" __global__ void realign(const element* elements, int rows, int depth, Run* runs) {
  const unsigned tiles_k = (depth - 1) / quad_depth + 1;
  const int row = blockIdx.x / tiles_k * (blockDim.x / 4) + threadIdx.x / 4;
  const int run = blockIdx.x % tiles_k * 4 + threadIdx.x % 4;
  if (row >= rows) return;
  runs[size_t(row) * tiles_k * 4 + run] =
      load_run({elements, rows, depth, ALONG_K, false}, row, run * run_length, depth);
}
