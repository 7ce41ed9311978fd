#pragma once

#include <string>

#include "kernels/problem.hpp"

namespace ladder {

// "197x2304x768", "4096x4096" or "1000". Only the K of a GEMM may be 0. Throws BadRequest.
Shape parse_shape(std::string text);

std::string shape_text(const Shape& shape);

}  // namespace ladder
