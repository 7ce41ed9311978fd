#include "kernels/peak/move_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"
#include "kernels/peak/cpu/move_bytes.hpp"
#include "kernels/peak/problem.hpp"

namespace ladder::peak {
namespace {

Launch move_with_kernel(Device& device, const Operands& operands) {
  constexpr std::size_t vector_bytes = 16;
  std::string text = "#define FOR_EACH_INPUT(DO)";
  std::vector<Argument> arguments{operands.output, operands.output.bytes / vector_bytes};
  for (int index = 0; const Buffer& input : operands.inputs) {
    text += fmt::format(" DO({})", index++);
    arguments.insert(arguments.end(), {input, input.bytes / vector_bytes});
  }
  text += '\n' + embedded_source("kernels/peak/portable/move_bytes.cl");
  const std::size_t group_size = std::min<std::size_t>(256, device.info().max_group_size);
  const std::size_t groups = ceil_div(operands.longest_bytes(), vector_bytes * group_size);
  return device.compile({.text = text, .entry = "move_bytes"})
      .bind(Grid::linear(groups, group_size), std::move(arguments));
}

const bool registered = add_variant(
    make_variant<Copy>({.name = "tuned",
                        .idea = "a plain copy",
                        .step = 1,
                        .backends = {Backend::cpu, Backend::opencl, Backend::cuda}},
                       [](const Copy& /*problem*/, Device& device, const Operands& operands) {
                         return Prepared{move_bytes(device, operands)};
                       }));

}  // namespace

Launch move_bytes(Device& device, const Operands& operands) {
  if (device.info().backend != Backend::cpu) return move_with_kernel(device, operands);
  return move_with_threads(operands, device.info().compute_units);
}

}  // namespace ladder::peak
