// The verdict is set to 1 before anything is compared, and any work-item may clear it.

__kernel void presume_symmetric(__global uint* verdict) { *verdict = 1; }

// A lone group needs no launch of presume_symmetric. It must pass a barrier before it refutes.
INLINE void presume_if_alone(__global uint* verdict) {
  if (get_num_groups(0) == 1 && get_local_id(0) == 0) *verdict = 1;
}

INLINE void refute(__global uint* verdict) { atomic_and(verdict, 0u); }
