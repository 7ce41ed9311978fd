/* Kernel Ladder's GEMM, for C and C++: see library.md. Any thread may call any function. */
#ifndef KERNEL_LADDER_H
#define KERNEL_LADDER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kernel_ladder_status {
  KERNEL_LADDER_OK,
  KERNEL_LADDER_DECLINED,    /* see KERNEL_LADDER_ONLY_IF_FASTER; nothing was written */
  KERNEL_LADDER_BAD_REQUEST, /* nothing was written */
  KERNEL_LADDER_FAILED       /* no GPU, no NVRTC, no memory, or an error from CUDA */
} kernel_ladder_status;

enum { KERNEL_LADDER_F32, KERNEL_LADDER_F64 };
/* Only NVIDIA's tensor cores split, and float64 only Hopper's. Elsewhere both mean IEEE. */
enum { KERNEL_LADDER_IEEE, KERNEL_LADDER_SPLIT };
enum { KERNEL_LADDER_NO_ACTIVATION, KERNEL_LADDER_RELU, KERNEL_LADDER_GELU /* the tanh form */ };
enum {
  /* Decline, by a fixed rule, where the vendor's library is the better choice. */
  KERNEL_LADDER_ONLY_IF_FASTER = 1,
  /* On CUDA, if the workspace is too small for the best plan, take one from a private pool. */
  KERNEL_LADDER_MAY_ALLOCATE = 2
};
#define KERNEL_LADDER_DENSE ((size_t)-1) /* as a stride: no padding */

/* C = activation(alpha op(A) op(B) + beta C + bias), for each matrix of a batch. All are row-major,
 * and C overlaps no input. Start from kernel_ladder_product(). */
typedef struct kernel_ladder_gemm {
  int type;
  size_t m, n, k; /* C is m by n */
  const void *a, *b;
  void* c;
  const void* bias;     /* n values, added to every row; or null */
  double alpha, beta;   /* at 0, A and B are not read; at 0, C is not read */
  int trans_a, trans_b; /* A is stored k by m; B is stored n by k */
  int activation;
  int math;
  size_t lda, ldb, ldc; /* from row to row, in elements */
  size_t batch;
  size_t stride_a, stride_b, stride_c; /* from matrix to matrix; at 0, the batch shares one */
  unsigned flags;
} kernel_ladder_gemm;

/* C = A B: one dense product, in IEEE arithmetic. */
static inline kernel_ladder_gemm kernel_ladder_product(int type, size_t m, size_t n, size_t k,
                                                       const void* a, const void* b, void* c) {
  const size_t dense = KERNEL_LADDER_DENSE;
  /* clang-format off */
  const kernel_ladder_gemm gemm = {
      type, m, n, k, a, b, c, NULL, 1, 0, 0, 0, KERNEL_LADDER_NO_ACTIVATION, KERNEL_LADDER_IEEE,
      dense, dense, dense, 1, dense, dense, dense, 0};
  /* clang-format on */
  return gemm;
}

/* On up to `threads` threads, or at 0 as many as OpenMP allows. */
kernel_ladder_status kernel_ladder_cpu_gemm(const kernel_ladder_gemm* gemm, size_t threads);

/* Queues the product on a cudaStream_t of the current device. It runs the best plan that fits the
 * workspace, which starts on a multiple of 256 bytes. There is always one that needs none. */
struct CUstream_st;
kernel_ladder_status kernel_ladder_cuda_gemm(const kernel_ladder_gemm* gemm,
                                             struct CUstream_st* stream, void* workspace,
                                             size_t workspace_bytes);

/* Compiles and loads the best plan, which a first call would otherwise do, and says what workspace
 * it needs. Of the matrices' addresses, only their alignment counts. */
kernel_ladder_status kernel_ladder_cuda_prepare(const kernel_ladder_gemm* gemm,
                                                size_t* workspace_bytes);

/* From now on, prefer the plans in this file of `bench --tune`. Null forgets them. */
kernel_ladder_status kernel_ladder_use_plans(const char* path);

/* The label of the plan that this thread last ran, and why its last failed call failed. Each text
 * lasts until the thread's next call. */
const char* kernel_ladder_last_plan(void);
const char* kernel_ladder_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
