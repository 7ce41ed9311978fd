// The transpose's suites.
#include "kernels/operation.hpp"

#include "kernels/transpose/problem.hpp"

namespace ladder::transpose {
namespace {

std::vector<Shape> suite_shapes(Suite suite) {
  switch (suite) {
    case Suite::quick:
      return {{32, 32}, {1024, 1024}};
    case Suite::standard:
      return {{1024, 1024}, {4096, 4096}, {4095, 4097}};
    case Suite::large:
      return {{4096, 4096},  {8191, 8193},  {16384, 16384},
              {16777216, 3}, {3, 16777216}, {2097152, 32}};
    case Suite::scaling:
      break;
  }
  return scaling_squares();
}

Problems problems(const Request& request) {
  Problems all;
  for (const Precision precision : request.precisions) {
    for (const Shape& shape : request.shapes_or(2, suite_shapes(request.suite))) {
      all.push_back(std::make_shared<Transpose>(shape[0], shape[1], precision, request.input));
    }
  }
  return all;
}

const bool registered = add_operation({.order = 20, .problems = problems});

}  // namespace

std::vector<Shape> scaling_squares() {
  std::vector<Shape> squares;
  for (std::size_t n = 1; n <= 29; ++n) squares.push_back({n, n});
  for (std::size_t n = 32; n <= 8192; n *= 2) squares.push_back({n, n});
  return squares;
}

}  // namespace ladder::transpose
