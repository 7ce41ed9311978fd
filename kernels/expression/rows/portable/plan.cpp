#include "kernels/expression/rows/portable/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "common/arithmetic.hpp"
#include "common/names.hpp"
#include "kernels/expression/portable/generator.hpp"

namespace ladder::expression {
namespace {

constexpr std::size_t vector_bytes = 16;
constexpr std::size_t line_bytes = 128;
constexpr std::size_t largest_group = 1024;
constexpr std::size_t largest_cluster = 8;
constexpr std::size_t ahead_bytes = 8U << 20;  // twice as much would not stay in an H100's L2

std::size_t group_within(std::size_t wanted, const DeviceInfo& device) {
  return std::min(wanted, std::bit_floor(device.max_group_size));
}

std::size_t matrices(const Job& job) {
  return std::max<std::size_t>(1, std::ranges::count(job.extents, Extent::matrix));
}

// The most elements of a row that a work-item can hold. Registers set one limit, and the length of
// the unrolled code, which the compiler's time follows, another.
std::size_t most_held(const Job& job) {
  constexpr std::size_t register_bytes = 128;
  constexpr std::size_t most_instructions = 2400;
  const std::size_t held = std::min(register_bytes / element_bytes(job.precision) / matrices(job),
                                    most_instructions / (job.program.cost() + 1));
  return std::max<std::size_t>(held, 1);
}

// The widest vectors at which every row starts.
std::size_t vector_width(const Job& job) {
  return std::gcd(job.columns, std::min(vector_bytes / element_bytes(job.precision),
                                        std::bit_floor(most_held(job))));
}

// The smallest team, then the fewest parts, that hold a row with `held` elements in a work-item.
RowPlan holding(const Job& job, const DeviceInfo& device, std::size_t held,
                std::size_t largest_team) {
  RowPlan plan{.kernel = RowKernel::registers, .width = vector_width(job)};
  const std::size_t line = line_bytes / element_bytes(job.precision);
  if (job.columns % line != 0 && job.columns > 32 * line) plan.alignment = line;
  const std::size_t length = (job.columns + plan.alignment - 1) / plan.width;
  const std::size_t items = ceil_div(length, std::max<std::size_t>(held / plan.width, 1));
  plan.team = std::min(std::bit_ceil(items), group_within(largest_team, device));
  plan.parts = ceil_div(items, plan.team);
  plan.vectors = ceil_div(length, plan.team * plan.parts);
  plan.group = std::max(plan.team, group_within(128, device));
  return plan;
}

RowPlan streaming_plan(const Job& job, const DeviceInfo& device) {
  RowPlan plan = group_plan(device);
  plan.width = vector_width(job);
  plan.vectors = std::max<std::size_t>(std::min<std::size_t>(most_held(job), 16) / plan.width, 1);
  const std::size_t steps = ceil_div(job.columns, plan.team * plan.vectors * plan.width);
  // Enough groups to fill the device, and none with so long a sum that it loses digits.
  plan.parts =
      std::clamp(ceil_div(16 * device.compute_units, job.rows), ceil_div(steps, 256), steps);
  return plan;
}

RowPlan simd_plan(const Job& job) {
  constexpr std::size_t longest_part = 32768;
  return {.kernel = RowKernel::simd, .parts = ceil_div(job.columns, longest_part)};
}

// A row in the registers of groups that wait for each other, if surely they can all run at once.
std::optional<RowPlan> shared_plan(const Job& job, const DeviceInfo& device) {
  RowPlan plan = holding(job, device, most_held(job), 256);
  if (device.compute_capability < 70 || plan.parts > std::min(plan.team, device.compute_units / 2))
    return std::nullopt;
  if (job.program.reduces() && job.output_extent() == Extent::matrix)
    plan.ahead = ahead_bytes / element_bytes(job.precision) / matrices(job);
  return plan;
}

RowPlan gpu_plan(const Job& job, const DeviceInfo& device) {
  std::optional<RowPlan> plan = register_plan(job, device);
  // With nothing to reduce, parts cost nothing, and small groups fill the device better.
  if (!plan || (!job.program.reduces() && plan->team > 256))
    return shared_plan(job, device).value_or(streaming_plan(job, device));
  const std::size_t team_bytes = plan->team * plan->width * element_bytes(job.precision);
  if (team_bytes < 64 && plan->group >= 4 * plan->team) plan->kernel = RowKernel::staged;
  return *plan;
}

}  // namespace

std::string RowPlan::label() const {
  std::string text(name_of(kernel));
  if (team > 1) text += fmt::format(" team={}", team);
  if (parts > 1) text += fmt::format(" {}={}", cluster ? "cluster" : "parts", parts);
  if (vectors * width > 1) text += fmt::format(" held={}x{}", vectors, width);
  return text + (quick_division ? " quick_division" : "");
}

RowPlan serial_plan(const DeviceInfo& device) { return {.group = group_within(64, device)}; }

RowPlan group_plan(const DeviceInfo& device) {
  const std::size_t group = group_within(device.is_gpu ? 256 : 32, device);
  return {.kernel = RowKernel::streaming, .group = group, .team = group};
}

std::optional<RowPlan> register_plan(const Job& job, const DeviceInfo& device) {
  RowPlan plan = holding(job, device, std::min<std::size_t>(most_held(job), 16), 256);
  if (plan.parts > 1) plan = holding(job, device, most_held(job), largest_group);
  return plan.parts == 1 ? std::optional(plan) : std::nullopt;
}

std::optional<RowPlan> cluster_plan(const Job& job, const DeviceInfo& device) {
  if (std::optional<RowPlan> plan = register_plan(job, device)) return plan;
  if (device.backend != Backend::cuda || device.compute_capability != 90) return std::nullopt;
  for (std::size_t team = 256; team <= largest_group; team *= 2) {
    RowPlan plan = holding(job, device, most_held(job), team);
    plan.cluster = true;
    if (plan.parts <= largest_cluster) return plan;
  }
  return std::nullopt;
}

RowPlan best_plan(const Job& job, const DeviceInfo& device) {
  if (!device.is_gpu) return simd_plan(job);
  RowPlan plan = gpu_plan(job, device);
  plan.quick_division = can_divide_quickly(job.program, job.precision, device);
  return plan;
}

}  // namespace ladder::expression
