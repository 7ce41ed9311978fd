// Read one vector of each input, and write one of the output.
// The host defines INPUTS, their parameters, and READ_INPUTS, a READ for each.

#if VECTOR_BYTES == 64  // a cache line, for OpenCL on a CPU
typedef uint16 Vector;
#define NO_BITS 0
INLINE Vector mix_bits(Vector a, Vector b) { return a ^ b; }
INLINE bool is_rare(Vector bits) { return all(bits == 0x12345); }
#else
typedef uint4 Vector;
#define NO_BITS make_uint4(0, 0, 0, 0)
INLINE Vector mix_bits(Vector a, Vector b) {
  return make_uint4(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w);
}
INLINE bool is_rare(Vector bits) {
  return bits.x == 1 && bits.y == 2 && bits.z == 3 && bits.w == 4;
}
#endif

#define READ(input, length) \
  if (index < length) bits = mix_bits(bits, input[index]);

__kernel void move_bytes(__global Vector* out, ulong count INPUTS) {
  const ulong index = get_global_id(0);
  Vector bits = NO_BITS;
  READ_INPUTS
  if (index < count) {
#if PAST_CACHE
    __builtin_nontemporal_store(bits, out + index);
#else
    out[index] = bits;
#endif
  } else if (is_rare(bits)) {
    *(__global uchar*)out = 0;  // as good as never, but it keeps the reads from being dropped
  }
}
