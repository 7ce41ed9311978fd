// The NVIDIA instructions that CUDA and NVIDIA's OpenCL both reach through inline PTX.
#define WARP 32

INLINE float from_lane(float value, int lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+f"(value) : "r"(lane));
  return value;
}

// The shuffle tells the compiler that all lanes agree, and so do all the values derived from it.
INLINE uint warp_index() { return as_uint(from_lane(as_float((uint)get_local_id(0) / WARP), 0)); }

INLINE bool in_any_lane(bool condition) {
  int vote = condition;
  asm volatile(
      "{ .reg .pred p; setp.ne.s32 p, %0, 0; vote.sync.any.pred p, p, -1; selp.s32 %0, 1, 0, p; }"
      : "+r"(vote));
  return vote;
}

INLINE void add_to_counter(__global ulong* counter, ulong amount) {
  asm volatile("red.global.add.u64 [%0], %1;" ::"l"(counter), "l"(amount) : "memory");
}

// From an aligned address. The neighbours come next, so L2 fetches them too.
INLINE void load_words(float* to, __global const void* from, int bytes) {
  if (bytes == 2) {
    asm volatile("{ .reg .u32 t; ld.global.nc.L2::256B.u16 t, [%1]; mov.b32 %0, t; }"
                 : "=f"(to[0])
                 : "l"(from));
  } else if (bytes == 4) {
    asm volatile("ld.global.nc.L2::256B.f32 %0, [%1];" : "=f"(to[0]) : "l"(from));
  } else if (bytes == 8) {
    asm volatile("ld.global.nc.L2::256B.v2.f32 {%0, %1}, [%2];"
                 : "=f"(to[0]), "=f"(to[1])
                 : "l"(from));
  } else {
    asm volatile("ld.global.nc.L2::256B.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(to[0]), "=f"(to[1]), "=f"(to[2]), "=f"(to[3])
                 : "l"(from));
  }
}

// The tensor cores would truncate.
INLINE float round_to_tf32(float value) {
  uint bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return as_float(bits);
}

// d += a·b, for a warp's 16×8 d, 16×8 a and 8×8 b. Lane 4g + t holds rows g and g + 8 of `a`, and
// column g of `b`, at two values of k; and of `d`, columns 2t and 2t + 1 of rows g and g + 8.
INLINE void mma_tf32(float* d, const float* a_upper, const float* a_lower, const float* b) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(as_uint(a_upper[0])), "r"(as_uint(a_lower[0])), "r"(as_uint(a_upper[1])),
        "r"(as_uint(a_lower[1])), "r"(as_uint(b[0])), "r"(as_uint(b[1])));
}

// The same in doubles, with an `a` of 16×4 and a `b` of 4×8: a lane holds one value of k.
INLINE void mma_f64(double* d, double a_upper, double a_lower, double b) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
      " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a_upper), "d"(a_lower), "d"(b));
#else
  asm volatile(
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a_upper), "d"(a_lower), "d"(b));
#endif
}

// Lets the next kernel be set up while this one runs. That one calls wait_for_previous_kernel().
INLINE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}
