#include "kernels/transpose/portable/launch.hpp"

namespace ladder::transpose {
namespace {

Prepared prepare(const Transpose& problem, Device& device, const Operands& operands) {
  const Grid grid = line_of(problem.rows * problem.columns, device.info());
  return {launch_of("naive", grid, problem, device, operands)};
}

const bool registered =
    add_variant(make_variant<Transpose>({.name = "naive",
                                         .idea = "one work-item for each element",
                                         .step = 20,
                                         .backends = portable_backends},
                                        prepare));

}  // namespace
}  // namespace ladder::transpose
