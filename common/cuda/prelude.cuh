// The portable dialect on CUDA: as much of OpenCL C as the kernels need. common/opencl/prelude.cl
// explains the names that are not OpenCL's own.
#include "common/portable/prefetch.cl"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#if REAL_IS_DOUBLE
typedef double real;
#else
typedef float real;
#endif

struct __align__(2 * sizeof(real)) real2 {
  real x, y;
};
struct __align__(16) real4 {
  real x, y, z, w;
};
#define make_real2(x, y) (real2{x, y})
#define make_real4(x, y, z, w) (real4{x, y, z, w})

#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define restrict __restrict__
#define GROUP_SHAPE(x, y, resident) __launch_bounds__((x) * (y), resident)
#define INLINE static __device__ __forceinline__
#define IN_LOCAL
#define ALIGNED(bytes) __align__(bytes)

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define as_float(bits) __uint_as_float(bits)
#define as_uint(value) __float_as_uint(value)
#define atomic_add atomicAdd
#define atomic_and atomicAnd
#define barrier(fence) __syncthreads()

// Functions, since a macro's own names could mean a kernel's variables.
#define LADDER_INDEX(name, index) \
  INLINE size_t name(int axis) { return axis == 0 ? index.x : axis == 1 ? index.y : index.z; }
LADDER_INDEX(get_local_id, threadIdx)
LADDER_INDEX(get_local_size, blockDim)
LADDER_INDEX(get_group_id, blockIdx)
LADDER_INDEX(get_num_groups, gridDim)
INLINE size_t get_global_id(int axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
INLINE size_t get_global_size(int axis) { return get_num_groups(axis) * get_local_size(axis); }

INLINE bool isnormal(float value) { return isfinite(value) && fabs(value) >= 0x1p-126F; }
INLINE bool isnormal(double value) { return isfinite(value) && fabs(value) >= 0x1p-1022; }

INLINE float ladder_divide(float x, float y) { return __fdividef(x, y); }
INLINE double ladder_divide(double x, double y) { return x / y; }

// A hint only, and it covers just the cache line of the first element.
INLINE void prefetch(const void* first, size_t) { PREFETCH_TO_L2(first); }

INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
