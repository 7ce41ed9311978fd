// --kernel: a user's files as rungs at the top of their operation's ladder.
#pragma once

#include <string>
#include <vector>

#include "kernels/user/probe.hpp"

namespace ladder::user {

// Adds a variant for each tuning of each file, and returns a filter for the ladders that they join.
// Their obstacles can be asked for only while `probe` lives.
std::string add_kernel_files(const std::vector<std::string>& paths, Probe& probe);

}  // namespace ladder::user
