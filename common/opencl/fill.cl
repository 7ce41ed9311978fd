// For buffers too large for the driver's own fill.

__kernel void fill(__global uchar* bytes, ulong count, uchar value) {
  const ulong first = get_global_id(0) * (ulong)RUN;
  for (ulong i = first; i < min(first + RUN, count); ++i) bytes[i] = value;
}
