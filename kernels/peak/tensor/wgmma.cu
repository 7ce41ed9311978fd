// Nothing but Hopper's widest product, on operands that stay in shared memory.
#include "kernels/gemm/sm90/hopper.cuh"
#include "kernels/peak/tensor/row_sums.cl"

extern "C" __global__ void __launch_bounds__(128) repeat_product(const uint4* rows, float* sums) {
  __shared__ __align__(1024) uint4 lines[64 + 256][8];
  for (int i = threadIdx.x; i < 2 * (64 + 256); i += blockDim.x) {
    lines[i / 2][i % 2 ^ i / 2 % 8] = rows[i];
  }
  publish_shared_memory();
  __syncthreads();

  Sums tile;
  begin_products();
#pragma unroll 8
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
    wgmma_async(tile, describe_operand(lines[0]), describe_operand(lines[64]), repeat > 0);
  }
  commit_products();
  wait_for_products<0>();
  settle(tile);
  store_row_sums(sums, tile, 128);
}
