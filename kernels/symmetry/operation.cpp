// The symmetry check's suites.
#include "kernels/operation.hpp"

#include "kernels/symmetry/problem.hpp"
#include "kernels/transpose/operation.hpp"

namespace ladder::symmetry {
namespace {

std::vector<Shape> suite_shapes(Suite suite) {
  switch (suite) {
    case Suite::quick:
      return {{32, 32}, {1024, 1024}};
    case Suite::standard:
      return {{1024, 1024}, {4096, 4096}};
    case Suite::large:
      return {{8191, 8191}, {16384, 16384}};
    case Suite::sweep:
      return {};
    case Suite::scaling:
      break;
  }
  return transpose::scaling_squares();
}

Problems problems(const Request& request) {
  return transpose::matrix_problems<Symmetry>(request, suite_shapes(request.suite));
}

const bool registered = add_operation({.order = 30, .problems = problems});

}  // namespace
}  // namespace ladder::symmetry
