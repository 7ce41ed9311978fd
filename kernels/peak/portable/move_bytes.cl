// Read one vector of each input, and write one of the output. FOR_EACH_INPUT lists the inputs.

#define PARAMETER(i) , __global const uint4 *in##i, ulong count##i
#define READ(i)                                                         \
  if (index < count##i) {                                               \
    const uint4 read = in##i[index];                                    \
    all.x ^= read.x, all.y ^= read.y, all.z ^= read.z, all.w ^= read.w; \
  }

__kernel void move_bytes(__global uint4* out, ulong count FOR_EACH_INPUT(PARAMETER)) {
  const ulong index = get_global_id(0);
  uint4 all = make_uint4(0, 0, 0, 0);
  FOR_EACH_INPUT(READ)
  if (index < count) {
    out[index] = all;
  } else if (all.x == 1 && all.y == 2 && all.z == 3 && all.w == 4) {
    *(__global uchar*)out = 0;  // as good as never, but it keeps the reads from being dropped
  }
}
