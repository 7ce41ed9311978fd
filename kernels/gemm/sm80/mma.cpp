#include "kernels/gemm/sm80/mma.hpp"

#include <fmt/format.h>

namespace ladder::gemm {

Obstacle mma_obstacle(const DeviceInfo& device) {
  if (device.compute_capability >= 80) return group_obstacle(device, 128, 0);
  return "needs NVIDIA's tensor cores, from Ampere on";
}

std::size_t MmaPlan::resident() const {
  const std::size_t sums = warp_m * warp_n * (dmma ? 2 : 1) / 32;  // a lane's registers
  const std::size_t warps_that_fit = sums > 32 ? 8 : sums == 32 && !dmma ? 12 : sums > 4 ? 16 : 24;
  return warps_that_fit / warps();
}

std::size_t MmaPlan::tiles(const Descriptor& gemm) const {
  return ceil_div(gemm.m, warps_m * warp_m) * ceil_div(gemm.n, warps_n * warp_n);
}

std::string MmaPlan::label() const {
  return fmt::format("{} {}x{}, warps {}x{}x{}{}", dmma ? "dmma" : "mma", warp_m, warp_n, warps_m,
                     warps_n, warps_k, split_k_text(k_splits));
}

Prepared MmaPlan::prepare(const Descriptor& gemm, Device& device, const Operands& operands) const {
  const std::size_t pass_rows = warp_m % 32 == 0 ? 32 : 16;
  const std::size_t staged_sums = warps_k * warps_m * pass_rows * (warps_n * warp_n + 1);
  const Defines defines{{"PASS_ROWS", pass_rows},
                        {"WARP_M", warp_m},
                        {"WARP_N", warp_n},
                        {"WARPS_M", warps_m},
                        {"WARPS_N", warps_n},
                        {"WARPS_K", warps_k},
                        {"STEP", step()},
                        {"RESIDENT", resident()},
                        {"F64_SUMS", dmma},
                        {"SPLIT_K", k_splits > 1},
                        {"ONE_PRODUCT", is_one_product(gemm)}};
  const Grid grid{.groups = {tiles(gemm), k_splits},
                  .group_size = {32 * warps(), 1, 1},
                  .dynamic_local_bytes = dmma ? staged_sums * sizeof(double) : 0};
  const auto launch = [&](const Buffer& counts) {
    const auto multiply = [&](const Descriptor& product, const Operands& into) {
      return bind_batch(device.compile(tensor_source("sm80/mma.cl", product, defines)), grid,
                        product, into, {counts, as_int(depth)});
    };
    return with_split_k(gemm, device, operands, k_splits, Sums::f64_at_the_end, multiply);
  };
  return dmma || is_one_product(gemm) ? Prepared{launch({})}
                                      : counting_fallback(gemm, device, launch);
}

}  // namespace ladder::gemm
