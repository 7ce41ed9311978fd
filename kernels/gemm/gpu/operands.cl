// What every portable GEMM kernel shares: its parameters, and how it finds an element.
// TRANS_A and TRANS_B are defined as 0 or 1. `bias` is null if there is none.
#include "kernels/gemm/gpu/batch.cl"
#include "kernels/gemm/gpu/element.cl"
#include "kernels/gemm/gpu/epilogue.cl"

#define GEMM_PARAMETERS                                                              \
  uint m, uint n, uint k, real alpha, real beta, __global const element *restrict a, \
      __global const element *restrict b, __global const element *restrict bias,     \
      __global element *c, uint lda, uint ldb, uint ldc, Batch batch

// A kernel's first step: moves the pointers to one product of the batch.
#define GO_TO(matrix)                                                      \
  (a += ORIGIN(a, matrix), b += ORIGIN(b, matrix), c += ORIGIN(c, matrix), \
   bias += bias ? BIAS_ORIGIN : 0)

#define A(row, i) a[TRANS_A ? (ulong)(i) * lda + (row) : (ulong)(row) * lda + (i)]
#define B(i, column) b[TRANS_B ? (ulong)(column) * ldb + (i) : (ulong)(i) * ldb + (column)]
#define C(row, column) c[(ulong)(row) * ldc + (column)]
#define BIAS(column) (bias ? widen(bias[column]) : (real)0)

// Writes one element of the result, given its sum over K.
#define STORE(row, column, sum) \
  (C(row, column) = EPILOGUE(sum, alpha, beta, C(row, column), BIAS(column)))
