#include "kernels/gemm/sm90/instructions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "common/names.hpp"

namespace ladder::gemm {

namespace {

std::vector<std::string> numbered(std::string_view pattern, std::size_t first, std::size_t count) {
  std::vector<std::string> items;
  items.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    items.push_back(fmt::format(fmt::runtime(pattern), first + i));
  return items;
}

// `types` ends the instruction's name, and `options` its operands.
std::string function_text(std::string_view types, std::size_t columns, std::string_view a_parameter,
                          const std::vector<std::string>& a_operands, std::string_view options) {
  const bool is_whole = types.contains("s32");
  using fmt::literals::operator""_a;
  const std::size_t count = columns / 2;
  const auto a_places = numbered("%{}", count + 2, a_operands.size());
  return fmt::format(
      R"(
void wgmma_async({sum} (&d)[{count}], {a_parameter}, unsigned long long b, bool add) {{
  asm volatile("{{ .reg .pred add; setp.ne.b32 add, %{add}, 0;"
               "wgmma.mma_async.sync.aligned.m64n{n}{types}"
               " {{{d}}}, {a}, %{count}, add{options}; }}"
               : {d_operands} : "l"(b), "r"(int(add)), {a_operands});
}}
)",
      "count"_a = count, "add"_a = count + 1, "n"_a = columns, "sum"_a = is_whole ? "int" : "float",
      "types"_a = types, "options"_a = options, "a_parameter"_a = a_parameter,
      "d"_a = fmt::join(numbered("%{}", 0, count), ", "),
      "d_operands"_a =
          fmt::join(numbered(is_whole ? R"("+r"(d[{}]))" : R"("+f"(d[{}]))", 0, count), ", "),
      "a"_a = a_places.size() == 1 ? a_places[0] : fmt::format("{{{}}}", fmt::join(a_places, ", ")),
      "a_operands"_a = fmt::join(a_operands, ", "));
}

}  // namespace

Obstacle wgmma_obstacle(const DeviceInfo& device) {
  if (device.backend == Backend::cuda && device.compute_capability == 90) return std::nullopt;
  return "needs Hopper's tensor cores, through CUDA";
}

std::string wgmma_text(Precision precision, std::size_t columns, bool a_k_major, bool b_k_major) {
  const bool tf32 = precision == Precision::tf32;
  return function_text(
      fmt::format("k{0}.f32.{1}.{1}", 32 / element_bytes(precision), name_of(precision)), columns,
      "unsigned long long a", {R"("l"(a))"},
      tf32 ? ", 1, 1" : fmt::format(", 1, 1, {:d}, {:d}", !a_k_major, !b_k_major));
}

std::string wgmma_text_from_registers(std::size_t columns) {
  return function_text("k8.f32.tf32.tf32", columns, "const float (&a)[4]",
                       numbered(R"("r"(as_uint(a[{}])))", 0, 4), ", 1, 1");
}

std::string wgmma_text_for_int8(std::size_t columns) {
  return function_text("k32.s32.s8.s8", columns, "unsigned long long a", {R"("l"(a))"}, "");
}

}  // namespace ladder::gemm
