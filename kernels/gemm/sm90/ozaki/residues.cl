// Turns each row of A and column of B into whole numbers, and writes a plane of bytes for each
// modulus. A group takes eight rows. It walks to their end to size them up, then walks back and
// converts, while the values are still in L2.
//
// A plane's rows run along K, shuffled within each chunk. A and B are shuffled alike, so their
// product is the same, and both loads and stores fill whole sectors however an operand lies.
#include "kernels/gemm/gpu/operands.cl"
#include "kernels/gemm/sm90/ozaki/scheme.cl"

#define PANEL 8  // rows
#define LANES 4  // work-items that share a chunk of a row
#define RUN 16   // values that each takes
#define CHUNK (LANES * RUN)
#define SWEEP (GROUP_SIZE / (PANEL * LANES) * CHUNK)

// Added to a number under 2^51, it leaves the nearest whole number in the last bits.
#define ROUNDER 0x1.8p52

INLINE uint last_bits(double value) {
  union {
    double value;
    ulong bits;
  } both;
  both.value = value;
  return (uint)both.bits;
}

typedef struct {
  double sum, squares, largest;
} Totals;

INLINE Totals joined(Totals a, Totals b) {
  const Totals both = {a.sum + b.sum, a.squares + b.squares, fmax(a.largest, b.largest)};
  return both;
}

INLINE Totals across_row(Totals own, IN_LOCAL Totals* all) {
  const uint item = get_local_id(0), first = item % (PANEL * LANES) / LANES * LANES;
  all[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint half_of = GROUP_SIZE / 2; half_of >= PANEL * LANES; half_of /= 2) {
    if (item < half_of) all[item] = joined(all[item], all[item + half_of]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  own = joined(joined(all[first], all[first + 1]), joined(all[first + 2], all[first + 3]));
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}

// `left` is how far K goes on from this value.
INLINE void load_values(double* values, __global const double* from, ulong step, int left) {
#pragma unroll
  for (int i = 0; i < RUN; ++i, from += LANES * step) values[i] = i * LANES < left ? *from : 0;
}

// From -128 to 127. Under 2^51, a quotient is too far from a tie for 1 / modulus to mislead it.
INLINE uint residues_of_four(const double* wholes, uint modulus) {
  uint word = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint quotient = last_bits(fma(wholes[i], 1.0 / modulus, ROUNDER));
    word |= ((last_bits(wholes[i] + ROUNDER) - quotient * modulus) & 255) << 8 * i;
  }
  return word;
}

#define STORE_PLANE(index, modulus, high, middle, low)                               \
  to[index * plane] =                                                                \
      make_uint4(residues_of_four(run, modulus), residues_of_four(run + 4, modulus), \
                 residues_of_four(run + 8, modulus), residues_of_four(run + 12, modulus));

// `scales` has A's rows, then B's columns. `pitch` is K in whole chunks.
__kernel GROUP_SHAPE(GROUP_SIZE, 1,
                     1) void residues(GEMM_PARAMETERS, uint pitch, __global uint4* a_planes,
                                      __global uint4* b_planes, __global RowScale* scales) {
  __local Totals all[GROUP_SIZE];
  GO_TO(0);
  const uint item = get_local_id(0), a_panels = (m - 1) / PANEL + 1;
  const bool is_b = get_group_id(0) >= a_panels;
  const uint rows = is_b ? n : m;
  const uint row = (get_group_id(0) - (is_b ? a_panels : 0)) * PANEL + item / LANES % PANEL;
  const int depth = row < rows ? k : 0;
  const int first = item / (PANEL * LANES) * CHUNK + item % LANES;
  __global const double* values = is_b ? &B(0, row) : &A(row, 0);
  const ulong step = is_b ? (TRANS_B ? 1 : ldb) : (TRANS_A ? lda : 1);

  double run[RUN];
  Totals sizes = {0, 0, 0};
  int i = first;
  for (; i < (int)pitch; i += SWEEP) {
    load_values(run, values + i * step, step, depth - i);
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
      const Totals one = {fabs(run[j]), run[j] * run[j], fabs(run[j])};
      sizes = joined(sizes, one);
    }
  }
  sizes = across_row(sizes, all);

  // By Cauchy and Schwarz, rows of LONGEST have products that the moduli can tell apart.
  const bool in_range = sizes.squares > 0x1p-900 && sizes.squares < 0x1p900;
  const int exponent =
      in_range ? ilogb(fmin(LONGEST / sqrt(sizes.squares), 0x1.fp50 / sizes.largest)) : 0;
  const double scale = ldexp(1.0, exponent), unit = ldexp(1.0, -exponent), mean = sizes.sum / k;

  const ulong plane = (ulong)rows * (pitch / RUN);
  Totals fit = {0, 0, 0};
  while ((i -= SWEEP) >= 0 && row < rows) {
    load_values(run, values + i * step, step, depth - i);
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
      const double whole = fma(run[j], scale, ROUNDER) - ROUNDER;
      const Totals one = {fmin(fabs(run[j]), mean), 0, fabs(fma(whole, -unit, run[j]))};
      fit = joined(fit, one);
      run[j] = whole;
    }
    __global uint4* to =
        (is_b ? b_planes : a_planes) + (ulong)row * (pitch / RUN) + i / CHUNK * LANES + i % LANES;
    EACH_MODULUS(STORE_PLANE)
  }
  fit = across_row(fit, all);

  if (first == 0 && row < rows) {
    // A miss too small to show beside the mean is still no exact row.
    const RowScale ordinary = {unit, fit.largest > 0 ? fit.largest / mean + 0x1p-900 : 0,
                               fit.sum / mean};
    const RowScale zeros = {1, 0, (double)k}, hopeless = {1, INFINITY, 0};
    scales[(is_b ? m : 0) + row] = in_range ? ordinary : sizes.sum == 0 ? zeros : hopeless;
  }
}
