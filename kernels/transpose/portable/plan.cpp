#include "kernels/transpose/portable/plan.hpp"

#include <algorithm>
#include <bit>

namespace ladder::transpose {
namespace {

constexpr std::size_t sector_bytes = 32;
constexpr std::size_t vector_bytes = 16;

// Memory is busiest when each of 512 work-items moves about 32 bytes, in runs of 128 or more.
Plan choose_tile(const Transpose& problem, const DeviceInfo& device) {
  constexpr std::size_t group_size = 512;
  constexpr std::size_t most_tile_bytes = 44 * group_size;
  const std::size_t element = element_bytes(problem.precision);
  const auto [narrow, wide] = std::minmax(problem.rows, problem.columns);

  const bool few_tiles = problem.bytes() < device.compute_units * (64U << 10);
  if (few_tiles && (narrow >= 32 || wide <= 256)) return {32, 32, 256};
  // Groups with part-empty tiles need more company; full ones do better with more registers.
  const std::size_t resident = narrow < 256 ? 4 : 1;
  if (narrow * 128 > most_tile_bytes) return {256 / element, 64, group_size, resident};
  const std::size_t length = std::bit_floor(most_tile_bytes / (narrow * element));
  if (narrow == problem.rows) return {narrow, length, group_size, resident};
  return {length, narrow, group_size, resident};
}

}  // namespace

Plan choose_plan(const Transpose& problem, const DeviceInfo& device) {
  Plan plan = choose_tile(problem, device);
  plan.group_size = std::min(plan.group_size, std::bit_floor(device.max_group_size));

  const std::size_t sector = sector_bytes / element_bytes(problem.precision);
  if (problem.rows % sector != 0 && problem.rows > plan.tile_rows) plan.sector = sector;

  // A vector must start aligned, and lie in the matrix whole or not at all.
  const std::size_t width = vector_bytes / element_bytes(problem.precision);
  const bool even_rows = problem.rows % width == 0;
  const bool even_columns = problem.columns % width == 0;
  if (plan.sector == 1 && (even_rows || (even_columns && plan.tile_rows == problem.rows)) &&
      (even_columns || plan.tile_columns == problem.columns)) {
    plan.width = width;
  }
  return plan;
}

}  // namespace ladder::transpose
