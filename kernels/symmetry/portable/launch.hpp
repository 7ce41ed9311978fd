// The host's side of verdict.cl.
#pragma once

#include <string>
#include <vector>

#include "kernels/symmetry/problem.hpp"

namespace ladder::symmetry {

// Sets the verdict, then runs the kernel `name` in portable/`name`.cl. The verdict is the last
// argument.
Launch launch_of(const std::string& name, const Grid& grid, const Symmetry& problem, Device& device,
                 std::vector<Argument> arguments, Defines defines = {});

}  // namespace ladder::symmetry
