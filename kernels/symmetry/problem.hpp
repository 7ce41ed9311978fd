// Is A equal to its transpose? Elements are compared as numbers: 0.0 equals -0.0, and a NaN equals
// nothing, on the diagonal too.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/inputs.hpp"
#include "kernels/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::symmetry {

using Verdict = std::uint32_t;  // the whole output: 1 for symmetric, or 0

class Symmetry : public Problem {
 public:
  Symmetry(std::size_t rows, std::size_t columns, Precision precision = Precision::f32,
           Distribution input = Distribution::uniform);

  Footprint footprint() const override;
  // Matrices that one element spoils, then a symmetric one: the case in which all must be read.
  std::vector<Trial> trials() const override;

  // If it is not, the shape alone gives the verdict, and there is no input.
  bool is_square() const { return shape[0] == shape[1]; }
  std::size_t bytes() const { return is_square() ? n * n * element_bytes(precision) : 0; }

  // A seeded symmetric matrix.
  HostArray symmetric_matrix() const;
  // A trial on that matrix with one element changed, off the diagonal.
  Trial spoiled_trial(std::size_t row, std::size_t column) const;

  std::size_t n;
  Distribution input;
};

Trial make_trial(std::string name, std::vector<HostArray> inputs, bool symmetric);

using Prepare = std::function<Prepared(const Symmetry&, Device&, const Operands&)>;

// A variant whose functions see square matrices only.
Variant square_variant(VariantInfo info, Prepare prepare,
                       std::function<Obstacle(const Symmetry&, const DeviceInfo&)> obstacle = {});

}  // namespace ladder::symmetry
