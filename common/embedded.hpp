#pragma once

#include <string>
#include <string_view>

namespace ladder {

// A .cl, .cu or .cuh file built into the program, by its path in the repository. Each file that it
// names in an `#include "path"` line is pasted in, once.
std::string embedded_source(std::string_view path);

}  // namespace ladder
