// What the operations on one matrix share.
#pragma once

#include <memory>
#include <vector>

#include "kernels/operation.hpp"

namespace ladder::transpose {

// Every n by n up to 29, where the launch decides, then doubling to where only memory does.
std::vector<Shape> scaling_squares();

// A problem of type P for each precision, and each of the user's or else the suite's shapes.
template <class P>
Problems matrix_problems(const Request& request, const std::vector<Shape>& from_suite) {
  Problems all;
  for (const Precision precision : request.precisions) {
    for (const Shape& shape : request.shapes_or(2, from_suite)) {
      all.push_back(std::make_shared<P>(shape[0], shape[1], precision, request.input));
    }
  }
  return all;
}

}  // namespace ladder::transpose
