#pragma once

#include <string>

namespace ladder::opencl {

// NVIDIA's OpenCL compiler ignores #line, and reports places as "<kernel>:60:14". This rewrites
// them as the file and line that the marks in `source` name.
std::string with_marked_lines(const std::string& log, const std::string& source);

}  // namespace ladder::opencl
