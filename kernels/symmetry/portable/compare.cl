// The baseline's second half: compare A with its transpose, four elements for each work-item.

#include "kernels/symmetry/portable/verdict.cl"

__kernel void compare(ulong count, __global const real* a, __global const real* b,
                      __global uint* verdict) {
  presume_if_alone(verdict);
  const ulong first = 4 * get_global_id(0);
  bool differ = false;
  if (first + 4 <= count) {
    const real4 p = *(__global const real4*)(a + first), q = *(__global const real4*)(b + first);
    differ = (p.x != q.x) | (p.y != q.y) | (p.z != q.z) | (p.w != q.w);
  } else {
    for (ulong i = first; i < count; ++i) differ |= a[i] != b[i];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (differ) refute(verdict);
}
