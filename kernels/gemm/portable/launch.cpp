#include "kernels/gemm/portable/launch.hpp"

#include <algorithm>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"

namespace ladder::gemm {

Source portable_source(const std::string& name, const Gemm& gemm, Defines defines) {
  defines.insert({{"TRANS_A", gemm.trans_a}, {"TRANS_B", gemm.trans_b}});
  return {.text = embedded_source("kernels/gemm/portable/" + name + ".cl"),
          .entry = name,
          .precision = gemm.precision,
          .defines = std::move(defines)};
}

std::vector<Argument> gemm_arguments(const Gemm& gemm, const Operands& operands) {
  return {static_cast<std::uint32_t>(gemm.m),
          static_cast<std::uint32_t>(gemm.n),
          static_cast<std::uint32_t>(gemm.k),
          Argument::real(gemm.alpha, gemm.precision),
          Argument::real(gemm.beta, gemm.precision),
          operands.inputs[0],
          operands.inputs[1],
          gemm.bias ? operands.inputs[2] : Buffer{},
          operands.output};
}

Grid element_grid(const Gemm& gemm, const DeviceInfo& device) {
  return line_of(gemm.m * gemm.n, device);
}

Launch finish_sums(const Gemm& gemm, Device& device, const Operands& operands,
                   const Buffer& partial_sums, std::size_t count) {
  const std::size_t width = gemm.n % 4 == 0 ? 4 : 1;
  std::vector<Argument> arguments = gemm_arguments(gemm, operands);
  arguments.insert(arguments.end(), {partial_sums, static_cast<std::uint32_t>(count)});
  Grid grid = line_of(gemm.m * gemm.n / width, device.info());
  grid.overlap_previous = true;
  // It reads neither A nor B, so one build serves all transposes.
  return device
      .compile(
          portable_source("finish_sums", gemm, {{"WIDTH", width}, {"TRANS_A", 0}, {"TRANS_B", 0}}))
      .bind(grid, std::move(arguments));
}

}  // namespace ladder::gemm
