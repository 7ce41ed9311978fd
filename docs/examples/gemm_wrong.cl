// Wrong on purpose, to show what a failure looks like: the loop drops the last term of each sum.

#pragma ladder group_size 16, 16
#pragma ladder groups ceil(n / 16), ceil(m / 16)

__kernel void gemm_wrong(GEMM_PARAMETERS) {
  const uint column = get_global_id(0), row = get_global_id(1);
  if (row >= m || column >= n) return;

  real sum = 0;
  for (uint i = 0; i + 1 < k; ++i) sum += A(row, i) * B(i, column);
  STORE(row, column, sum);
}
