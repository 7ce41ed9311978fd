// The transfers' suites.
#include "kernels/operation.hpp"

#include "kernels/transfer/problem.hpp"

namespace ladder::transfer {
namespace {

constexpr std::size_t kibibyte = 1U << 10;
constexpr std::size_t mebibyte = 1U << 20;

std::vector<Shape> suite_shapes(Suite suite) {
  switch (suite) {
    case Suite::quick:
      return {{4 * kibibyte}, {4 * mebibyte}};
    case Suite::standard:
      return {{4}, {mebibyte}, {16 * mebibyte}};
    case Suite::large:
      return {{256 * mebibyte}, {1024 * mebibyte}};
    case Suite::sweep:
      return {};
    case Suite::scaling:
      break;
  }
  std::vector<Shape> sizes;
  for (std::size_t bytes = 4; bytes <= 64 * mebibyte; bytes *= 4) sizes.push_back({bytes});
  return sizes;
}

Problems problems(const Request& request) {
  Problems all;
  for (const Precision precision : request.precisions) {
    for (const Direction direction : {Direction::upload, Direction::download}) {
      for (const Shape& shape : request.shapes_or(1, suite_shapes(request.suite))) {
        all.push_back(std::make_shared<Transfer>(direction, shape[0], precision));
      }
    }
  }
  return all;
}

const bool registered = add_operation({.order = 60, .problems = problems});

}  // namespace
}  // namespace ladder::transfer
