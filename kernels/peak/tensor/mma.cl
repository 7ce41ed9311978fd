// Nothing but FP16 mma.sync, on operands that stay in registers. A row is eight pairs of values.
#include "kernels/peak/tensor/row_sums.cl"

__kernel void repeat_product(__global const uint* rows, __global float* sums) {
  const int lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP;
  __global const uint* own = rows + lane / 4 * 8 + lane % 4;
  uint a[4], b[64];
#pragma unroll
  for (int i = 0; i < 4; ++i) a[i] = own[(warp * 16 + i % 2 * 8) * 8 + i / 2 * 4];
#pragma unroll
  for (int i = 0; i < 64; ++i) b[i] = own[(64 + i / 2 * 8) * 8 + i % 2 * 4];

  float tile[128] = {0};
#pragma unroll 1
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
#pragma unroll
    for (int i = 0; i < 128; i += 4) {
      asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
          " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+f"(tile[i]), "+f"(tile[i + 1]), "+f"(tile[i + 2]), "+f"(tile[i + 3])
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[i / 2]), "r"(b[i / 2 + 1]));
    }
  }
  store_row_sums(sums, tile);
}
