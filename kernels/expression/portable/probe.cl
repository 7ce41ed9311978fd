// Repeats the formula in registers, amid plain multiply-adds. They keep its operands changing, and
// they leave any slower unit that it uses time to catch up.

#define FILLERS 13

__kernel void probe(uint steps, real decay, __global const real* operands, __global real* result) {
  // Each of x tends to one of `operands`, since `decay` is a half; the compiler cannot know that.
  const real pull[] = {decay * operands[2 * get_local_id(0)],
                       decay * operands[2 * get_local_id(0) + 1]};
  real x[CHAINS][3];
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) {
    for (int i = 0; i < 3; ++i) x[chain][i] = operands[3 * chain + i];
  }

#pragma unroll 1
  for (uint step = 0; step < steps; ++step) {
#pragma unroll
    for (int chain = 0; chain < CHAINS; ++chain) {
      real* own = x[chain];
      own[2] = fma(formula(own), decay, own[2]);
      for (int i = 0; i < 2; ++i) own[i] = fma(own[i], decay, pull[i]);
#pragma unroll
      for (int i = 0; i < FILLERS; ++i) own[2] = fma(own[2], decay, pull[0]);
    }
  }

  real sum = 0;
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) sum += x[chain][0] + x[chain][1] + x[chain][2];
  result[get_global_id(0)] = sum;
}
