// Whether the split suits the data, from a sample of short stretches of its dot products. The split
// loses some three roundings of each product, while FMA loses one of each partial sum. So FMA is
// the more accurate where it has little to round. Plain C++, so that the host can test it.
constexpr int survey_patches = 4;
constexpr int patch_stretches = 8;
constexpr int stretch_terms = 32;
constexpr int survey_stretches = survey_patches * patch_stretches;

// A stretch's products, or some of them.
struct Stretch {
  float sum = 0, squares = 0, largest_square = 0;
  int terms = 0;  // that are not zero

  void add(float product) {
    sum += product;
    squares += product * product;
    largest_square = fmaxf(largest_square, product * product);
    terms += product != 0 ? 1 : 0;
  }

  // By chance, so does one in four of random stretches.
  bool cancels() const { return 8 * sum * sum < squares; }
  // As when neither input has negative values. By chance, so does one in five hundred.
  bool piles_up() const { return sum * sum > 8 * squares; }
  // One in two of log-normal stretches is, and one in two hundred of normal ones.
  bool is_dominated() const {
    return 4 * terms > 3 * stretch_terms && 4 * largest_square > 3 * squares;
  }
};

inline bool has_low_part(unsigned bits) { return (bits & 0x1FFFU) != 0; }

// What the sample shows of one operand.
struct Values {
  int sampled = 0, nonzero = 0;
  bool has_low_parts = false;

  float share() const {
    return sampled == 0 ? 1 : static_cast<float>(nonzero) / static_cast<float>(sampled);
  }

  // A patch of zeros alone is the empty part of a matrix, and says nothing about the rest.
  static Values of_patch(int nonzero, bool has_low_parts) {
    return {nonzero > 0 ? patch_stretches * stretch_terms : 0, nonzero, has_low_parts};
  }

  void add(const Values& more) {
    sampled += more.sampled, nonzero += more.nonzero, has_low_parts |= more.has_low_parts;
  }
};

struct Findings {
  Values a, b;
  int cancelled = 0, dominated = 0, piled_up = 0;  // of survey_stretches

  void add(const Findings& more) {
    a.add(more.a), b.add(more.b);
    cancelled += more.cancelled, dominated += more.dominated, piled_up += more.piled_up;
  }

  bool are_sparse() const { return 8 * a.share() * b.share() < 1; }
  bool pile_up() const { return 4 * piled_up > 3 * survey_stretches; }
  bool want_parking() const { return are_sparse() || pile_up(); }

  // The tensor cores truncate. Terms of one sign all lose in one direction, and their sum is short
  // by about this share. With no low parts on one side there is little to cut, and it may be exact.
  float shortfall() const {
    return pile_up() && a.has_low_parts && b.has_low_parts ? 0x1.4p-24F : 0;
  }

  bool are_held_exactly() const { return !a.has_low_parts && !b.has_low_parts; }
  float terms(float k) const { return k * a.share() * b.share(); }

  // An SGEMM may cut a long K. If that leaves its sums few terms, the split can match them only
  // with the product of the low parts too.
  bool want_fourth_product(float k) const {
    return !are_held_exactly() && terms(k) < 16 * fmaxf(1, fminf(6, k / 128));
  }

  bool suit_split(float m, float n, float k) const {
    const bool too_few_terms = want_fourth_product(k) && terms(k) < 18;
    const bool cancelling = 4 * cancelled > 3 * survey_stretches;
    const bool heavy_tailed = 10 * dominated > 3 * survey_stretches;
    const bool short_sums = k < 192 || m * n * k < 8e8F;  // an SGEMM cuts K finely if C is small
    return are_held_exactly() || !(too_few_terms || cancelling || (heavy_tailed && short_sums));
  }
};

// Makes up a shortfall in a sum's last addition. It is under the sum's last bit, so would be lost
// or doubled if it were added by itself.
inline float add_last(float sum, float last, float shortfall) {
  return sum + fmaf(sum + last, shortfall, last);
}
