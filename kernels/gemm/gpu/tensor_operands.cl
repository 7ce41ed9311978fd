// How the tensor-core kernels see their matrices: C = A·Bᵀ, where A has M rows and B has N, each K
// long. An operand is K-major when a row's elements are neighbours in memory.
#include "common/portable/prefetch.cl"
#include "kernels/gemm/gpu/batch.cl"
#include "kernels/gemm/gpu/element.cl"
#include "kernels/gemm/gpu/epilogue.cl"
#include "kernels/gemm/gpu/ptx.cl"

#define A_K_MAJOR (!TRANS_A)
#define B_K_MAJOR TRANS_B

typedef struct {
  __global const element* elements;
  int rows;
  int depth;
  uint stride;
  bool k_major;
  int alignment;  // its lines start and end on multiples of this many elements
} Operand;

// Rows past the edge repeat the last one: what is computed from them is never stored.
INLINE __global const element* address_of(Operand operand, int row, int k) {
  row = min(row, operand.rows - 1);
  if (operand.k_major) return operand.elements + (ulong)(uint)row * operand.stride + (uint)k;
  return operand.elements + (uint)row + (ulong)(uint)k * operand.stride;
}

INLINE bool all_finite(const total* sums, int count) {
  float zero_if_finite = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) zero_if_finite = fma((float)sums[i], 0.0f, zero_if_finite);
  return zero_if_finite == 0;
}

// Where sums go. With SPLIT_K, that is a float matrix for each part of K.
typedef struct {
  __global void* c;
  ulong origin;
  __global const element* bias;
  int m, n;
  uint stride;
  float alpha, beta;
} Output;

// As in operands.cl, but with signed sizes; and the structures made from them.
#define GEMM_PARAMETERS                                                                    \
  int m, int n, int k, float alpha, float beta, __global const element *a,                 \
      __global const element *b, __global const element *bias, __global void *c, uint lda, \
      uint ldb, uint ldc, Batch batch
// clang-format off
#define OPERAND_A(matrix) {a + ORIGIN(a, matrix), m, k, lda, A_K_MAJOR, A_ALIGNMENT}
#define OPERAND_B(matrix) {b + ORIGIN(b, matrix), n, k, ldb, B_K_MAJOR, B_ALIGNMENT}
#define OUTPUT(matrix) {c, ORIGIN(c, matrix), bias + BIAS_ORIGIN, m, n, ldc, alpha, beta}
// clang-format on

#if SPLIT_K
typedef float stored;
#else
typedef element stored;
#endif

INLINE ulong index_in(Output out, int k_split, int row, int column) {
  const ulong line = (ulong)(SPLIT_K ? k_split : 0) * out.m + (uint)row;
  return out.origin + line * out.stride + (uint)column;
}

// A warp asks for a cache line at every 128 bytes of its tile's rows.
INLINE void prefetch_old_c(Output out, int row, int column, int rows, int columns) {
  const uint width = 128 / sizeof(element), across = (columns - 1) / width + 1;
#pragma unroll
  for (uint first = 0; READS_C && first < rows * across; first += WARP) {
    const uint i = first + get_local_id(0) % WARP;
    const int y = row + i / across, x = column + i % across * width;
    if (i < rows * across && y < out.m && x < out.n)
      PREFETCH_TO_L2((__global element*)out.c + index_in(out, 0, y, x));
  }
}

INLINE void prefetch_bias(Output out, int column) {
  if (HAS_BIAS) {
    asm volatile("prefetch.global.L1 [%0];" ::"l"(out.bias + min(column, out.n - 1)));
  }
}

// Past the edge these read the nearest element, so that callers can queue many loads with no
// branch.
INLINE __global const element* old_c(Output out, int row, int column) {
  return (__global element*)out.c + index_in(out, 0, min(row, out.m - 1), min(column, out.n - 1));
}

INLINE float epilogue_with(Output out, total sum, __global const element* old, float bias) {
  return SPLIT_K ? sum : EPILOGUE(sum, out.alpha, (total)out.beta, widen(*old), bias);
}

INLINE float epilogue(Output out, int row, int column, total sum) {
  return epilogue_with(out, sum, old_c(out, row, column),
                       HAS_BIAS ? widen(out.bias[min(column, out.n - 1)]) : 0.0f);
}

INLINE __global stored* address_in(Output out, int k_split, int row, int column) {
  return (__global stored*)out.c + index_in(out, k_split, row, column);
}

// By a predicate, as a branch would make loads wait for stores.
INLINE void store_if(int inside, __global stored* to, float value) {
#if HALF_WIDTH && !SPLIT_K
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.b16 [%1], %2; }" ::"r"(inside),
               "l"(to), "h"(narrow(value)));
#else
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.f32 [%1], %2; }" ::"r"(inside),
               "l"(to), "f"(value));
#endif
}

INLINE void store(Output out, int k_split, int row, int column, float value) {
  store_if(row < out.m && column < out.n, address_in(out, k_split, row, column), value);
}
