// Writes a program as a kernel in the portable dialect, for CUDA and OpenCL alike.
#pragma once

#include <cstddef>
#include <string_view>

#include "common/kernel.hpp"
#include "kernels/expression/language/program.hpp"
#include "kernels/variant.hpp"

namespace ladder::expression {

// How a kernel walks the arrays, around the generated `formula`.
struct Walk {
  std::string_view name;   // of its file, and of the kernel in it
  std::size_t elements;    // for each work-item
  std::string_view lanes;  // of the formula's `number`, as the end of an OpenCL type's name
};

constexpr Walk scalar_walk{"scalars", 1};
constexpr Walk vector_walk{"vectors", 4};
constexpr Walk simd_walk{"simd", 16, "16"};

// One element at a time on a GPU, and SIMD on a CPU.
Walk plain_walk(const Program& program, const DeviceInfo& device);
// The same, but with vector accesses on a GPU where they pay.
Walk best_walk(const Program& program, const DeviceInfo& device);

// None of the user's text reaches the source: arrays are numbered, and constants printed anew.
Source generate(const Program& program, Precision precision, Walk walk);

Prepared prepare_generated(const Program& program, Precision precision, std::size_t count,
                           Device& device, const Operands& operands, Walk walk);

}  // namespace ladder::expression
