// The command lines of rocblas-bench and hipblaslt-bench, as a shell would read them, and their
// output.
#pragma once

#include "bench/lists/entry.hpp"

namespace ladder::lists {

// Adds an entry for each such command in the line.
void read_bench_commands(const std::string& line, Entries& entries);

// The problems in the tables that they print.
Entries read_bench_output(const std::vector<std::string>& lines);

}  // namespace ladder::lists
