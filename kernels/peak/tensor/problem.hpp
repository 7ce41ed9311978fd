#pragma once

#include "kernels/problem.hpp"

namespace ladder::peak {

// Each of many work-groups adds the same small product to its 64×256 tile again and again, and
// outputs the sums of the tile's rows. The input is 64 rows of A, then 256 of B, 32 bytes each. Its
// values are random, because the tensor cores' clock depends on the power that they draw.
class Tensor : public Problem {
 public:
  static constexpr std::size_t rows = 64;
  static constexpr std::size_t columns = 256;
  static constexpr std::size_t row_bytes = 32;
  static constexpr std::size_t repeats = 256;
  static constexpr std::size_t groups = 8448;

  // The ceiling for float32 is that of the FP16 products which emulate it.
  explicit Tensor(Precision wanted)
      : Problem("Peak.tensor", wanted == Precision::f32 ? Precision::f16 : wanted,
                {groups * rows}) {}

  double flops() const override;
  bool is_yardstick() const override { return true; }
  Footprint footprint() const override;
  std::vector<Trial> trials() const override;

 private:
  std::size_t depth() const { return row_bytes / element_bytes(precision); }
};

}  // namespace ladder::peak
