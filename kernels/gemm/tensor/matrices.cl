// How the tensor-core kernels see their matrices: C = A·Bᵀ, where A has M rows and B has N, each K
// long. An operand lies "along K" when a row's elements are neighbours in memory.
#if FLOAT16 || BFLOAT16
#define HALF_WIDTH 1
typedef ushort element;
#else
#define HALF_WIDTH 0
typedef float element;
#endif

// A sum on its way to C.
#if IN_DOUBLES
typedef double total;
#else
typedef float total;
#endif

INLINE float widen(element value) {
#if FLOAT16
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value));
  return wide;
#elif BFLOAT16
  return as_float((uint)value << 16);
#else
  return value;
#endif
}

INLINE element narrow(float value) {
  element result;
#if FLOAT16
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(value));
#elif BFLOAT16
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(value));
#else
  result = value;
#endif
  return result;
}

typedef struct {
  __global const element* elements;
  int rows;
  int depth;
  bool along_k;
  bool aligned;  // its stride is a multiple of 16 bytes
} Operand;

// Rows past the edge repeat the last one: what is computed from them is never stored.
INLINE __global const element* address_of(Operand operand, int row, int k) {
  row = min(row, operand.rows - 1);
  if (operand.along_k) return operand.elements + (ulong)(uint)row * (uint)operand.depth + (uint)k;
  return operand.elements + (uint)row + (ulong)(uint)k * (uint)operand.rows;
}

INLINE bool all_finite(const total* sums, int count) {
  float zero_if_finite = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) zero_if_finite = fma((float)sums[i], 0.0f, zero_if_finite);
  return zero_if_finite == 0;
}

// Where sums go. When K is cut into slices, that is each slice's own float matrix, and reduce.cl
// finishes the job.
typedef struct {
  __global void* c;
  __global const element* bias;
  int m, n;
  float alpha, beta;
} Output;

// The last parameters of every kernel that multiplies, and the structures made from them.
#define OUTPUT_PARAMETERS \
  __global void *c, __global const element *bias, int m, int n, float alpha, float beta
#define PRODUCT_PARAMETERS                                                                  \
  __global const element *a, __global const element *b, int k, __global ulong *fallen_back, \
      OUTPUT_PARAMETERS
// clang-format off
#define OPERAND_A {a, m, k, A_ALONG_K, A_ALIGNED}
#define OPERAND_B {b, n, k, B_ALONG_K, B_ALIGNED}
#define OUTPUT {c, bias, m, n, alpha, beta}
// clang-format on

INLINE ulong index_in(Output out, int slice, int row, int column) {
  return ((ulong)(SLICED ? slice : 0) * out.m + (uint)row) * (uint)out.n + (uint)column;
}

INLINE void prefetch_old_c(Output out, int row, int column) {
  if (HAS_BETA && !SLICED && row < out.m && column < out.n) {
    asm volatile(
        "prefetch.global.L2 [%0];" ::"l"((__global element*)out.c + index_in(out, 0, row, column)));
  }
}

INLINE void prefetch_bias(Output out, int column) {
  if (HAS_BIAS && !SLICED) {
    asm volatile("prefetch.global.L1 [%0];" ::"l"(out.bias + min(column, out.n - 1)));
  }
}

// Past the edge it reads the nearest element, so that callers can queue many loads with no branch.
INLINE float finished(Output out, int row, int column, total sum) {
  if (SLICED) return sum;
  row = min(row, out.m - 1);
  column = min(column, out.n - 1);
  total value = out.alpha * sum;
  __global const element* old = (__global element*)out.c + index_in(out, 0, row, column);
  if (HAS_BETA) value += (total)out.beta * widen(*old);
  if (HAS_BIAS) value += widen(out.bias[column]);
  return value;
}

// Stores nothing past the edge: by a predicate, as a branch would make loads wait for stores.
INLINE void store(Output out, int slice, int row, int column, float value) {
  const int inside = row < out.m && column < out.n;
  const ulong index = index_in(out, slice, row, column);
#if HALF_WIDTH && !SLICED
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.b16 [%1], %2; }" ::"r"(inside),
               "l"((__global element*)out.c + index), "h"(narrow(value)));
#else
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.f32 [%1], %2; }" ::"r"(inside),
               "l"((__global float*)out.c + index), "f"(value));
#endif
}
