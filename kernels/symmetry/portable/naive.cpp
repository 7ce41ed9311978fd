#include "kernels/symmetry/portable/launch.hpp"

namespace ladder::symmetry {
namespace {

Prepared prepare(const Symmetry& problem, Device& device, const Operands& operands) {
  return {launch_of("naive", line_of(problem.n * problem.n, device.info()), problem, device,
                    {static_cast<std::uint32_t>(problem.n), operands.inputs[0], operands.output})};
}

const bool registered = add_variant(square_variant({.name = "naive",
                                                    .idea = "each element against its mirror image",
                                                    .step = 10,
                                                    .backends = portable_backends},
                                                   prepare));

}  // namespace
}  // namespace ladder::symmetry
