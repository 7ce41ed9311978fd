// The kernels that run ahead of a timed launch.

// Keeps the device busy for a time in proportion to `steps`.
__kernel void spin(uint steps, __global uint* sink) {
  uint state = steps;
  for (uint i = 0; i < steps; ++i) state = (state ^ (state >> 7)) * 2654435761u + 1;
  *sink = state;
}

// Pushes everything else out of the cache by reading. Writing would leave dirty lines, and the
// timed kernel would pay to flush them. The data is all zeros, so nothing is stored.
__kernel void evict(__global const uint4* zeros, __global uint* sink) {
  const uint4 read = zeros[get_global_id(0)];
  if (read.x | read.y | read.z | read.w) *sink = 1;
}
