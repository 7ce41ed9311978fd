#include "kernels/gemm/select/gpu_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/arithmetic.hpp"
#include "kernels/gemm/select/fitted.hpp"
#include "kernels/gemm/sm90/ozaki/passes.hpp"

namespace ladder::gemm {
namespace {

using namespace fitted;

constexpr double cached_bytes = 25e6;  // what L2 holds for every multiprocessor

constexpr double real(std::size_t count) { return static_cast<double>(count); }

double input_bytes(const Descriptor& gemm) {
  return real((gemm.a().elements() + gemm.b().elements()) * element_bytes(gemm.precision));
}

double output_bytes(const Descriptor& gemm) {
  return real(gemm.results() * element_bytes(gemm.precision)) * (gemm.beta != 0 ? 2 : 1);
}

bool adds_c(const Descriptor& gemm, std::size_t k_splits) {
  return gemm.beta != 0 && k_splits == 1;
}

bool by_four(const Layout& layout) { return layout.alignment(4) == 4; }

// For the FMA kernels, whose constants are for floats.
double floats_in_element(const Descriptor& gemm) {
  return real(element_bytes(gemm.precision) / sizeof(float));
}

bool is_aligned(const Descriptor& gemm) { return by_four(gemm.a()) && by_four(gemm.b()); }

// Not every back end tells a device's bandwidth. An H200 has 4.8 TB/s, where an H100 has 3.35.
double memory_time(double bytes, const DeviceInfo& device) {
  return bytes * memory_byte * (device.name.contains("H200") ? 1 : 4.8 / 3.35);
}

double traffic_time(const Descriptor& gemm, const DeviceInfo& device) {
  return memory_time(input_bytes(gemm) + output_bytes(gemm), device);
}

// For the kernels that store C as it lies in their tiles. Once C is too large for L2, stores that
// straddle sectors cost traffic.
double ragged_store_time(const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t sector = 32 / element_bytes(gemm.precision);
  if (gemm.c().alignment(sector) == sector) return 0;
  return memory_time(std::fdim(real(gemm.results() * element_bytes(gemm.precision)), cached_bytes),
                     device);
}

// Two things overlap well, except where they take nearly as long.
double overlapped(double first, double second) {
  return std::pow(std::pow(first, overlap_power) + std::pow(second, overlap_power),
                  1 / overlap_power);
}

// Of `groups`, those that the busiest compute unit gets.
std::size_t per_unit(std::size_t groups, const DeviceInfo& device) {
  return ceil_div(groups, device.compute_units);
}

// OpenCL cannot start a kernel while the one before it runs.
double reduction_time(const Descriptor& gemm, const DeviceInfo& device, std::size_t k_splits) {
  if (k_splits == 1) return 0;
  const double start = reduction_start * (device.backend == Backend::cuda ? 1 : 2);
  const double bytes = real(k_splits * gemm.results() * real_bytes(gemm.precision));
  return start + bytes * (by_four(gemm.c()) ? reduction_byte : reduction_byte_unaligned);
}

// For `groups` that run together on one compute unit, whose four schedulers each serve some warps.
double wave_time(const PipelinedPlan& plan, const Descriptor& gemm, std::size_t groups) {
  if (groups == 0) return 0;
  const Tiling& tile = plan.tiling;
  const double slabs = real(ceil_div(ceil_div(gemm.k, plan.k_splits), tile.k));
  const double warps = real(ceil_div(groups * tile.group_size() / 32, 4));
  const double results = real(tile.item_m * tile.item_n);
  const double transposed = real((gemm.trans_a ? 0 : tile.m) + (gemm.trans_b ? tile.n : 0));
  const double loads = real(tile.m / gemm.a().alignment(4) + tile.n / gemm.b().alignment(4));
  const double moving = real(tile.m + tile.n) * pipelined_moved +
                        transposed * pipelined_transposed + loads * pipelined_load;
  const double term = results * pipelined_fma +
                      real(tile.item_m + tile.item_n) * pipelined_local_read +
                      moving / real(tile.group_size());
  const double slab = term * real(tile.k) * floats_in_element(gemm);
  const double accesses = (adds_c(gemm, plan.k_splits) ? 2 : 1) / real(gemm.c().alignment(4));
  // The fewer the groups, the less one's stores hide behind another's products.
  const double storing = (pipelined_result + accesses * pipelined_access) *
                         (1 + pipelined_alone / real(tile.resident));
  return pipelined_wave + slabs * std::hypot(warps * slab, pipelined_wait) +
         warps * results * storing * floats_in_element(gemm);
}

// Past L2's size it pays for rows that straddle sectors, and for long rows, which it reads twice.
double split_pass_time(const Descriptor& gemm, const DeviceInfo& device, std::size_t depth) {
  const double passes = input_bytes(gemm) < cached_bytes ? split_passes_cached
                        : is_aligned(gemm)               ? split_passes_aligned
                                                         : split_passes_unaligned;
  return memory_time(
      (passes + (depth > longest_cached_row ? split_passes_long : 0)) * input_bytes(gemm), device);
}

}  // namespace

std::size_t usable_units(const DeviceInfo& device, std::size_t cluster) {
  return cluster <= 2 ? device.compute_units : device.compute_units * 85 / 100;
}

double time_of(const PipelinedPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t tiles = ceil_div(gemm.m, plan.tiling.m) * ceil_div(gemm.n, plan.tiling.n);
  const std::size_t groups = per_unit(gemm.batch * tiles * plan.k_splits, device);
  const std::size_t resident = plan.tiling.resident_in(gemm.precision);
  const double full_wave = wave_time(plan, gemm, resident);
  // A unit that is done early takes more than its share of a second wave. Later ones even out.
  const double bunching =
      groups > resident && groups % resident > 0 ? pipelined_bunching / real(groups / resident) : 0;
  const double work = real(groups / resident) * full_wave +
                      std::lerp(wave_time(plan, gemm, groups % resident), full_wave, bunching);
  return pipelined_start + overlapped(work, pipelined_traffic * traffic_time(gemm, device)) +
         reduction_time(gemm, device, plan.k_splits);
}

double time_of(const SkinnyPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const SkinnyView view(gemm, device);
  const std::size_t items =
      per_unit(gemm.batch * view.groups(plan.depth_items) * plan.k_splits, device) *
      view.group_size;
  const std::size_t depth = ceil_div(gemm.k, plan.k_splits * plan.depth_items);
  const double waiting = real(ceil_div(items, SkinnyView::resident_items)) *
                         (skinny_wave + real(ceil_div(depth, view.load_depth)) * skinny_wait);

  // Each piece of neighbours that a group reads costs some more, most of all if it is not aligned.
  const std::size_t group_lines = view.group_lines(plan.depth_items);
  const std::size_t piece =
      view.k_major ? plan.depth_items * view.width : std::min(group_lines, view.long_lines);
  const double waste =
      (view.width == 4 ? skinny_piece_aligned : skinny_piece_unaligned) / real(piece);
  // Lines past the edge are not read, which helps the busiest unit only if it has several groups.
  const std::size_t covered = items > view.group_size ? round_up(view.long_lines, group_lines)
                                                      : std::max(view.long_lines, group_lines);
  const double filled = real(view.long_lines) / real(covered);
  const double lines = real(view.short_lines);
  const double term = skinny_term + filled * floats_in_element(gemm) * skinny_read * (1 + waste) +
                      lines * skinny_product;
  const double work =
      real(depth) * term + lines * skinny_result * (plan.f64_sums ? skinny_f64_result : 1);
  // Nothing hides the conversion of the last values.
  const double widening =
      plan.f64_sums ? real(std::min(depth, view.load_depth) * view.group_size) * skinny_widening
                    : 0;
  return skinny_start + std::hypot(waiting, real(items) / 256 * work) + widening +
         reduction_time(gemm, device, plan.k_splits);
}

double time_of(const SmallKPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const SmallKPlan::Tiles tiles = plan.tiles(gemm);
  const double group =
      small_k_group + real(tiles.slab_values) * small_k_moved +
      real(tiles.k * (plan.item_m / 4 + plan.item_n)) * small_k_local_read +
      real(plan.item_m * plan.item_n) * (real(tiles.k) * small_k_fma + small_k_result);
  const double work =
      real(per_unit(gemm.batch * tiles.count, device)) * group * floats_in_element(gemm);
  return small_k_start + overlapped(work, small_k_traffic * traffic_time(gemm, device));
}

double time_of(const DirectPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const DirectPlan::Groups cut = plan.groups(gemm);
  const double groups = real(per_unit(cut.count, device));
  const double rows = real(plan.item_rows);
  const double loads = real(ceil_div(gemm.k, gemm.n));
  const double work = direct_group + real(gemm.k) * (direct_term + rows * direct_fma) +
                      rows * (direct_result + loads * direct_load);
  // Registers bound the groups that wait together.
  const double waits =
      (loads * (direct_wait + rows * direct_wait_a) + real(gemm.k) * direct_wait_b) *
      std::max(1.0, groups * (direct_registers + rows) / 256);
  // A transposed operand is read a value at a time, and again once tall strips crowd it out of L1.
  const double transposed = (gemm.trans_a ? 1 : 0) + (gemm.trans_b ? 1 : 0);
  const double traffic = traffic_time(gemm, device) * (1 + transposed * rows * direct_crowding);
  return direct_start + overlapped(overlapped(groups * work, waits), traffic);
}

double time_of(const MmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t groups = per_unit(gemm.batch * plan.tiles(gemm) * plan.k_splits, device);
  const auto loading = [&](std::size_t rows, const Layout& layout, bool k_major) {
    // Across K, the values of one load are as many bands of eight rows.
    const std::size_t width = std::gcd(layout.alignment(4), k_major ? 4 : rows / 8);
    const double one_by_one = k_major ? mma_load_along_k : mma_load_across_k;
    return real(rows) *
           (width == 4   ? mma_load
            : width == 2 ? mma_load_pair * one_by_one
                         : one_by_one) *
           (element_bytes(gemm.precision) == 2 ? mma_load_16_bit : 1);
  };
  const double area = real(plan.warp_m * plan.warp_n);
  const double warps = real(groups * plan.warps());
  const bool is_light = plan.is_one_product(gemm);
  const double warp_work = (is_light ? mma_one_product : mma_product) * area +
                           loading(plan.warp_m, gemm.a(), !gemm.trans_a) +
                           loading(plan.warp_n, gemm.b(), gemm.trans_b);
  // What a group's warps do not share in L1 comes from L2.
  const double fetched =
      real(groups * plan.warps_k * (plan.warps_m * plan.warp_m + plan.warps_n * plan.warp_n));
  const double work =
      (warps / 4 * warp_work + fetched * mma_fetch) * real(round_up(plan.depth, plan.step())) / 16;
  // A warp waits for memory at each step, and other warps hide only part of that.
  const double waves = real(ceil_div(groups, plan.resident()));
  const double waits =
      (is_light ? mma_one_wait : mma_wait) * waves * real(ceil_div(plan.depth, plan.step()));
  const double loop =
      overlapped(overlapped(waits, work), memory_time(input_bytes(gemm), device) +
                                              mma_ragged * ragged_store_time(gemm, device));
  return mma_start + loop + mma_wave * waves + mma_group * real(groups) +
         (is_light ? mma_one_result : mma_result) * warps * area +
         reduction_time(gemm, device, plan.k_splits);
}

double time_of(const TiledDmmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t tiles = per_unit(gemm.batch * plan.tiles(gemm) * plan.k_splits, device);
  const double area = real(plan.tile_m * plan.tile_n);
  const double slabs = real(ceil_div(ceil_div(gemm.k, plan.k_splits), TiledDmmaPlan::tile_k));
  const double copies = real(plan.tile_m) / real(gemm.a().alignment(2)) +
                        real(plan.tile_n) / real(gemm.b().alignment(2));
  const double loads = real(plan.tile_m + plan.tile_n) * tiled_dmma_moved +
                       copies * tiled_dmma_copy +
                       real(plan.warp_lines() * plan.warps()) * tiled_dmma_read;
  const double slab = overlapped(area * tiled_dmma_product, loads);
  const double storing =
      tiled_dmma_tile +
      area * (tiled_dmma_result + (adds_c(gemm, plan.k_splits) ? tiled_dmma_old_c : 0) +
              (plan.k_splits == 1 && gemm.c().alignment(2) == 1 ? tiled_dmma_result_unaligned : 0));
  // A warp that has its scheduler to itself has no other to fill its pauses.
  const double pauses = real(tiles % plan.resident()) * slabs * tiled_dmma_pause;
  return tiled_dmma_start +
         overlapped(real(tiles) * (slabs * slab + storing) + pauses,
                    tiled_dmma_traffic * traffic_time(gemm, device)) +
         tiled_dmma_ragged * ragged_store_time(gemm, device) +
         reduction_time(gemm, device, plan.k_splits);
}

double time_of(const WgmmaPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const double waves = real(per_unit(gemm.batch * plan.tiles(gemm) * plan.k_splits, device));
  const double width = real(plan.tile_n);
  const double steps = real(ceil_div(std::min(plan.depth, gemm.k), 32));
  double step = std::max(wgmma_shortest_step, wgmma_step + wgmma_product * width * 6);
  // Sharing an operand saves a little power, and more for the wider one. A cluster starts later.
  step *= plan.cluster_m > 1 ? wgmma_sharing_b : plan.cluster_n > 1 ? wgmma_sharing_a : 1;
  const double start = plan.cluster_m * plan.cluster_n > 1 ? wgmma_cluster_start : wgmma_start;
  const bool by_rows = plan.k_splits > 1 || !by_four(gemm.c());
  const double storing = width * (wgmma_result + (by_rows ? wgmma_result_by_rows : 0) +
                                  (adds_c(gemm, plan.k_splits) ? wgmma_old_c : 0));
  return start + split_pass_time(gemm, device, plan.depth) +
         overlapped(waves * (steps * step + storing), traffic_time(gemm, device)) +
         reduction_time(gemm, device, plan.k_splits);
}

double time_of(const TensorPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const Ring& ring = plan.ring;
  const std::size_t element = element_bytes(gemm.precision);
  double start = ring.blocks() > 1 ? tensor_cluster_start : tensor_start;
  for (const bool b : {false, true}) {
    const double bytes = real(gemm.operand(b).elements() * element);
    if (plan.copies(gemm, b)) start += tensor_copy_start + tensor_copy * memory_time(bytes, device);
  }

  const std::size_t tiles = gemm.batch * plan.tiles(gemm) * plan.k_splits;
  const double waves = real(per_unit(tiles, device));
  const double width = real(ring.tile_n);
  const double warpgroups = real(ring.tile_m) / 64;
  const bool tall_across_k = !gemm.is_k_major(plan.swapped);
  const bool by_registers = element == 4 && tall_across_k && !plan.copies(gemm, plan.swapped);
  // One warpgroup's products wait for each other. A multiprocessor takes in only so many lines, and
  // all of them share L2.
  const double products = overlapped(warpgroups * (width + tensor_tall) * tensor_product,
                                     by_registers ? tensor_register_wait : tensor_wait);
  const auto requests = [&](bool b, std::size_t lines, std::size_t sharers) {
    const bool straddles =
        !plan.copies(gemm, b) && gemm.operand(b).stride * element % line_bytes != 0;
    // The blocks of a single wave keep in step, and then gain little by sharing whole lines.
    return real(waves > 1 ? lines / sharers : lines) * tensor_fetch +
           real(straddles ? lines / sharers : 0) * tensor_fetch_straddling;
  };
  const double fetching = (requests(plan.swapped, ring.tile_m, ring.cluster_n) +
                           requests(!plan.swapped, ring.tile_n, ring.cluster_m)) *
                          real(tiles) / waves / real(device.compute_units);
  const double step =
      overlapped(overlapped(products, fetching), real(ring.tile_m + ring.tile_n) * tensor_line);
  const double steps = real(ceil_div(std::min(plan.depth, gemm.k) * element, line_bytes));

  const bool by_boxes = plan.k_splits == 1 && is_aligned(gemm.c(), gemm.precision);
  const double result =
      plan.swapped ? (by_registers && by_boxes ? tensor_result_paired : tensor_result_swapped)
      : by_boxes   ? tensor_result * real(element)
                   : tensor_result_by_rows;
  // In a batch, each block gets its share of the tiles at the edge, which have less to store.
  const double filled =
      gemm.batch > 1 && waves > 1
          ? real(gemm.m * gemm.n) / real(plan.tiles(gemm) * ring.tile_m * ring.tile_n)
          : 1;
  const double storing = filled * width * (warpgroups + tensor_result_alone) *
                         (result + (adds_c(gemm, plan.k_splits) ? tensor_old_c : 0));
  const double traffic = traffic_time(gemm, device) +
                         (plan.swapped ? tensor_ragged * ragged_store_time(gemm, device) : 0);
  return start + overlapped(waves * (steps * step + storing + tensor_tile), traffic) +
         tensor_reduction * reduction_time(gemm, device, plan.k_splits);
}

// An INT8 step takes as long as a 16-bit one. The passes before and after move each plane once.
double time_of(const OzakiPlan& /*plan*/, const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t planes = ozaki::moduli.size();
  const double tiles = real(planes * round_up(ceil_div(gemm.m, ozaki::tile_rows), 2) *
                            ceil_div(gemm.n, ozaki::tile_columns));
  const double width = real(ozaki::tile_columns);
  const double tile = real(ozaki::pitch(gemm) / 128) * (wgmma_step + wgmma_product * width * 4) +
                      width * wgmma_result;
  const double plane_bytes = real((gemm.m + gemm.n) * gemm.k + gemm.results());
  return 5 * wgmma_start + std::ceil(tiles / real(device.compute_units)) * tile +
         memory_time(real(planes) * plane_bytes + input_bytes(gemm), device) +
         traffic_time(gemm, device);
}

double time_of(const FusedPlan& plan, const Descriptor& gemm, const DeviceInfo& device) {
  const std::size_t blocks = gemm.batch * plan.tiles(gemm) * plan.cluster * plan.k_splits;
  const double waves =
      real(plan.resident ? ceil_div(gemm.batch, plan.matrices_at_once(gemm, device))
                         : ceil_div(blocks, usable_units(device, plan.cluster)));
  const double width = real(plan.tile_n);
  // TMA is slow to bring many short lines that straddle sectors.
  const bool straddles = gemm.is_k_major(plan.tall_is_b) && !by_four(gemm.operand(plan.tall_is_b));
  const double step = fused_step + fused_product * width + (is_aligned(gemm) ? 0 : fused_combs) +
                      (straddles ? fused_straddling : 0);
  const double storing = fused_result + (adds_c(gemm, plan.k_splits) ? fused_old_c : 0) +
                         (by_four(gemm.c()) ? 0 : fused_result_unaligned);
  const double products = real(plan.depth) / 32 * step;
  const double block = fused_block + products + width * storing;
  const double next_block = plan.resident
                                ? fused_resident_block + fused_resident_products * products +
                                      fused_resident_storing * width * storing
                                : block;
  // A last wave that is part empty cannot draw the whole bandwidth.
  const double memory =
      memory_time(input_bytes(gemm), device) * (1 + fused_last_wave * (waves - 1) / waves) +
      fused_output * memory_time(output_bytes(gemm), device) +
      fused_ragged * ragged_store_time(gemm, device);
  return fused_start + overlapped(block + (waves - 1) * next_block, memory) +
         (plan.cluster > 1 ? waves * fused_cluster_sum : 0) +
         reduction_time(gemm, device, plan.k_splits);
}

}  // namespace ladder::gemm
