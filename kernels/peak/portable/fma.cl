// Nothing but multiply-adds, in enough independent chains to hide their latency. A chain is a
// vector of LANES values on a CPU, and one value on a GPU.

#define JOIN(left, right) left##right
#define VECTOR(type, lanes) JOIN(type, lanes)
#if LANES == 1
typedef real chain;
#elif REAL_IS_DOUBLE
typedef VECTOR(double, LANES) chain;
#else
typedef VECTOR(float, LANES) chain;
#endif

__kernel void fma_chains(__global const chain* start, __global const real* constants,
                         __global chain* end) {
  const chain factor = constants[0], term = constants[1];
  chain values[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) values[i] = start[get_global_id(0) + i * get_global_size(0)];
#pragma unroll 32
  for (int step = 0; step < CHAIN_LENGTH; ++step) {
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) values[i] = values[i] * factor + term;
  }
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) end[get_global_id(0) + i * get_global_size(0)] = values[i];
}
