// A transpose for --kernel, in CUDA C++. A square passes through shared memory, so that both the
// reads and the writes run along rows.

#pragma ladder tune TILE = 32, 64
#pragma ladder group_size TILE, 8
#pragma ladder groups ceil(columns / TILE), ceil(rows / TILE)
#pragma ladder dynamic_shared TILE*(TILE + 1) * element_bytes

__global__ void transpose(TRANSPOSE_PARAMETERS) {
  extern __shared__ real square[][TILE + 1];
  const uint top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x;

#pragma unroll
  for (uint step = 0; step < TILE; step += 8) {
    const uint y = threadIdx.y + step;
    if (top + y < rows && left + x < columns) square[y][x] = A(top + y, left + x);
  }
  __syncthreads();
#pragma unroll
  for (uint step = 0; step < TILE; step += 8) {
    const uint y = threadIdx.y + step;
    if (left + y < columns && top + x < rows) B(left + y, top + x) = square[x][y];
  }
}
