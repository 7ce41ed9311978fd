// The host's side of operands.cl and tiled.cl.
#pragma once

#include <string>

#include "kernels/transpose/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::transpose {

// The values of TRANSPOSE_PARAMETERS.
std::vector<Argument> transpose_arguments(const Transpose& problem, const Operands& operands);

// Runs the kernel `name` in portable/`name`.cl.
Launch launch_of(const std::string& name, const Grid& grid, const Transpose& problem,
                 Device& device, const Operands& operands, Defines defines = {},
                 const std::vector<Argument>& more = {});

// A rung whose kernel has its name, and gives a group to each 32 by 32 tile.
Variant square_tile_variant(VariantInfo info);

}  // namespace ladder::transpose
