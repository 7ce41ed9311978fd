// B = transpose(A), out of place, on dense row-major matrices.
#pragma once

#include <cstddef>

#include "kernels/inputs.hpp"
#include "kernels/problem.hpp"

namespace ladder::transpose {

class Transpose : public Problem {
 public:
  Transpose(std::size_t rows, std::size_t columns, Precision precision = Precision::f32,
            Distribution input = Distribution::uniform);

  Footprint footprint() const override;
  std::vector<Trial> trials() const override;

  // A trial on any matrix, checked bit for bit.
  Trial trial(std::string name, const HostArray& a) const;

  std::size_t bytes() const { return rows * columns * element_bytes(precision); }

  std::size_t rows;  // of A
  std::size_t columns;
  Distribution input;
};

// Refuses, as a BadRequest, a matrix that is empty or too large to index.
void check_shape(const Shape& shape);

}  // namespace ladder::transpose
