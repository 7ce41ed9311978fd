// A work-item computes one element, and every intermediate value stays in a register.

#define LOAD(k) array##k[i],

__kernel void scalars(ulong count, __global real* result EACH_ARRAY(PARAMETER)) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const real x[] = {EACH_ARRAY(LOAD) 0};
  result[i] = formula(x);
}
