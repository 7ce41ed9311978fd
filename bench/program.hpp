#pragma once

#include <string>
#include <vector>

namespace ladder {

// The whole of `bench`, given its name and arguments. Returns the exit status.
int run_program(const std::vector<std::string>& arguments);

}  // namespace ladder
