#include <algorithm>
#include <bit>

#include "common/embedded.hpp"
#include "kernels/peak/problem.hpp"

namespace ladder::peak {
namespace {

Prepared prepare(const Fma& problem, Device& device, const Operands& operands) {
  constexpr std::size_t chains = 12;
  const DeviceInfo& info = device.info();
  const std::size_t lanes =
      info.is_gpu ? 1
                  : std::max<std::size_t>(1, info.vector_bytes / element_bytes(problem.precision));
  const std::size_t group_size =
      std::min<std::size_t>(info.is_gpu ? 256 : 16, std::bit_floor(info.max_group_size));
  const Source source{
      .text = embedded_source("kernels/peak/portable/fma.cl"),
      .entry = "fma_chains",
      .precision = problem.precision,
      .defines = {{"LANES", lanes}, {"CHAINS", chains}, {"CHAIN_LENGTH", Fma::chain_length}}};
  const Grid grid = Grid::linear(problem.shape[0] / (chains * lanes * group_size), group_size);
  return {
      device.compile(source).bind(grid, {operands.inputs[0], operands.inputs[1], operands.output})};
}

const bool registered = add_variant(make_variant<Fma>({.name = "tuned",
                                                       .idea = "independent multiply-adds",
                                                       .step = 1,
                                                       .backends = portable_backends},
                                                      prepare));

}  // namespace
}  // namespace ladder::peak
