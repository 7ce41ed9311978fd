#include "kernels/symmetry/portable/launch.hpp"

#include "common/embedded.hpp"

namespace ladder::symmetry {

Launch launch_of(const std::string& name, const Grid& grid, const Symmetry& problem, Device& device,
                 std::vector<Argument> arguments, Defines defines) {
  const Argument verdict = arguments.back();
  Launch compare =
      device
          .compile({.text = embedded_source("kernels/symmetry/portable/" + name + ".cl"),
                    .entry = name,
                    .precision = problem.precision,
                    .defines = std::move(defines)})
          .bind(grid, std::move(arguments));
  if (grid.groups[0] == 1) return compare;
  const Kernel& presume =
      device.compile({.text = embedded_source("kernels/symmetry/portable/verdict.cl"),
                      .entry = "presume_symmetric"});
  return in_sequence({presume.bind({}, {verdict}), compare});
}

}  // namespace ladder::symmetry
