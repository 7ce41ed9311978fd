// Adds up the slices of K in a fixed order, then applies alpha, beta and the bias. WAYS work-items
// share an element, so that a small C with many slices is not left to a few of them.
#include "kernels/gemm/tensor/matrices.cl"
#include "kernels/gemm/tensor/ptx.cl"

#define ELEMENTS (THREADS / WAYS)

__kernel void reduce(__global const float* slice_sums, int slices, OUTPUT_PARAMETERS) {
  __local float parts[WAYS][ELEMENTS];
  const int way = get_local_id(0) / ELEMENTS, place = get_local_id(0) % ELEMENTS;
  const uint size = m * n, index = get_group_id(0) * ELEMENTS + place;
  wait_for_previous_kernel();

  float sum = 0;
  if (index < size) {
#pragma unroll 8
    for (int slice = way; slice < slices; slice += WAYS) sum += slice_sums[slice * size + index];
  }
  parts[way][place] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (way > 0) return;

  double whole = sum;  // in floats, these few additions would be most of a long sum's error
  for (int other = 1; other < WAYS; ++other) whole += parts[other][place];
  const Output out = OUTPUT;
  store(out, 0, index / n, index % n, finished(out, index / n, index % n, whole));
}
