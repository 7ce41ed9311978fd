// --shapes: the GEMMs of a program or a model, from lists as people and tools write them.
#pragma once

#include "kernels/operation.hpp"

namespace ladder::lists {

struct Workload {
  Problems problems;  // each once, with its count
  // For the result file. "workload" has a line for each layer and problem, with its calls, and
  // "workload_details" one for each problem whose name leaves out strides, alpha or beta.
  std::map<std::string, std::string> context;
  std::vector<std::string> notices;  // how the files were read, and what was left out
};

// Reads the request's lists. Throws BadRequest, naming the first bad line.
Workload read_workload(const Request& request);

}  // namespace ladder::lists
