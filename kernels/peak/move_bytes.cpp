#include "kernels/peak/move_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"
#include "kernels/peak/problem.hpp"

namespace ladder::peak {
namespace {

std::size_t longest_bytes(const Operands& operands) {
  std::size_t bytes = operands.output.bytes;
  for (const Buffer& input : operands.inputs) bytes = std::max(bytes, input.bytes);
  return bytes;
}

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
  const std::size_t groups = ceil_div(longest_bytes(operands), vector_bytes * group_size);
  return device.compile({.text = text, .entry = "move_bytes"})
      .bind(Grid::linear(groups, group_size), std::move(arguments));
}

void move_block(const Operands& operands, std::size_t first, std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  const auto within = [&](const Buffer& buffer) {
    return std::min(bytes, buffer.bytes - std::min(first, buffer.bytes));
  };
  std::size_t written = 0;
  for (const Buffer& input : operands.inputs) {
    const std::size_t copied = written == 0 ? std::min(within(input), within(operands.output)) : 0;
    if (copied > 0)
      std::memcpy(operands.output.as<char>() + first, input.as<char>() + first, copied);
    written += copied;
    for (std::size_t i = copied; i < within(input); i += cache_line) {
      [[maybe_unused]] const char read = input.as<volatile char>()[first + i];
    }
  }
  if (written < within(operands.output)) {
    std::memset(operands.output.as<char>() + first + written, 0, within(operands.output) - written);
  }
}

Launch move_with_threads(const Operands& operands, std::size_t threads) {
  return [=, bytes = longest_bytes(operands)] {
    constexpr std::size_t block = 256U << 10;
    if (bytes <= block) return move_block(operands, 0, block);
#pragma omp parallel for num_threads(threads)
    for (std::size_t first = 0; first < bytes; first += block) move_block(operands, first, block);
  };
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
