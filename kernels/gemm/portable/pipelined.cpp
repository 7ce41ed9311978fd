#include "kernels/gemm/portable/pipelined.hpp"

#include <fmt/format.h>

#include "common/arithmetic.hpp"
#include "kernels/gemm/portable/launch.hpp"

namespace ladder::gemm {
namespace {

constexpr std::size_t slab_padding = 4;

constexpr Tiling fixed_tiling{
    .m = 128, .n = 128, .k = 8, .item_m = 8, .item_n = 8, .lanes_m = 4, .resident = 2};

const bool registered = add_variant(make_variant<Gemm>(
    {.name = "pipelined",
     .idea = "vector loads into a second buffer while the first is multiplied",
     .step = 50,
     .backends = portable_backends,
     .pace = share_of_peak(0.02)},
    [](const Gemm& gemm, Device& device, const Operands& operands) {
      return prepare_pipelined(gemm, device, operands, fixed_tiling, 1);
    },
    [](const Gemm& gemm, const DeviceInfo& device) {
      return fixed_tiling.obstacle(gemm.precision, device);
    }));

}  // namespace

// Doubles take twice the registers.
std::size_t Tiling::resident_in(Precision precision) const {
  return ceil_div(resident, precision == Precision::f64 ? 2 : 1);
}

Obstacle Tiling::obstacle(Precision precision, const DeviceInfo& device) const {
  return static_obstacle(device, group_size(), 2 * k * (m + n + 2 * slab_padding), precision);
}

Prepared prepare_pipelined(const Gemm& gemm, Device& device, const Operands& operands,
                           const Tiling& tiling, std::size_t parts) {
  const std::size_t part_k = round_up(ceil_div(gemm.k, parts), tiling.k);
  const Defines defines{{"TILE_M", tiling.m},
                        {"TILE_N", tiling.n},
                        {"TILE_K", tiling.k},
                        {"ITEM_M", tiling.item_m},
                        {"ITEM_N", tiling.item_n},
                        {"LANES_M", tiling.lanes_m},
                        {"GROUP_SIZE", tiling.group_size()},
                        {"RESIDENT", tiling.resident_in(gemm.precision)},
                        {"SLAB_PADDING", slab_padding},
                        {"WIDTH_A", run_width(gemm.a_stride())},
                        {"WIDTH_B", run_width(gemm.b_stride())},
                        {"WIDTH_C", run_width(gemm.n)},
                        {"READS_C", gemm.beta != 0 && part_k >= gemm.k}};
  const Grid grid =
      Grid::linear(ceil_div(gemm.m, tiling.m) * ceil_div(gemm.n, tiling.n), tiling.group_size());
  Prepared prepared =
      split_k(gemm, device, operands, device.compile(portable_source("pipelined", gemm, defines)),
              grid, part_k);
  prepared.configuration.insert(0, fmt::format("{}x{}x{} tiles", tiling.m, tiling.n, tiling.k));
  return prepared;
}

}  // namespace ladder::gemm
