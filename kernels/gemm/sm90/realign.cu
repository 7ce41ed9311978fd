// Copies an operand that tensor.cu cannot read where it is, into K-major rows that start on
// multiples of 16 bytes.
#include "kernels/gemm/sm90/runs.cuh"

extern "C" __global__ void realign(GEMM_PARAMETERS, Run* runs) {
  const size_t matrix = GRID_MATRIX;
  const Operand operands[] = {OPERAND_A(matrix), OPERAND_B(matrix)};
  const Operand from = operands[COPIES_B];
  const unsigned tiles_k = (k - 1) / quad_depth + 1;
  const int row = blockIdx.x / tiles_k * (blockDim.x / 4) + threadIdx.x / 4;
  const int run = blockIdx.x % tiles_k * 4 + threadIdx.x % 4;
  if (row >= from.rows) return;
  runs[(matrix * from.rows + row) * tiles_k * 4 + run] = load_run(from, row, run * run_length, k);
}
