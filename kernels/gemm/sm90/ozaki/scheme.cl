// Float64 from INT8 products: Ozaki scheme II (Ozaki, Uchino and Imamura). Each row of A and column
// of B is scaled and rounded to whole numbers. Their product is taken modulo fourteen coprime
// numbers, each of which fits in a byte, and the Chinese remainder theorem gives it back exactly.
//
// The host defines MODULI, and EACH_MODULUS(DO) as DO(index, modulus, weight's three limbs).

// What residues.cl finds out about a row of A or a column of B. With t for its mean magnitude:
typedef struct {
  double unit;      // the power of two that its whole numbers count
  double rounding;  // the most by which they miss a value, over t
  double spread;  // the sum of min(|value| / t, 1): K if all are as large, and 1 if one has it all
} RowScale;

// C's residues are kept as wgmma leaves them. For each tile and modulus, a warp has 16 rows, and a
// lane's word has two neighbouring columns in two rows that are 8 apart.
#define TILE_ROWS 128
#define TILE_COLUMNS 256
#define TILE_WORDS (TILE_ROWS * TILE_COLUMNS / 4)
