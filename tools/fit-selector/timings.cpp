// The file has a line for the device. Then each contest has one for its problem, and one for each
// plan: a tab, its microseconds and its label.
#include "tools/fit-selector/timings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "common/names.hpp"
#include "common/notice.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"

namespace ladder::gemm {
namespace {

auto numbers_of(auto& device) {
  return std::tie(device.compute_capability, device.compute_units, device.local_memory_bytes,
                  device.max_group_size);
}

void read_into(std::istream& line, auto fields) {
  std::apply([&](auto&... field) { (line >> ... >> field); }, fields);
  if (!line) throw BadRequest("it lacks a field");
}

std::string rest_of(std::istream& line) {
  std::string rest;
  std::getline(line >> std::ws, rest);
  return rest;
}

DeviceInfo read_device(std::istream& line) {
  DeviceInfo device;
  std::string backend;
  read_into(line, std::tuple_cat(std::tie(backend), numbers_of(device)));
  if (device.compute_units == 0) throw BadRequest("a device needs a compute unit");
  device.backend = parse_name<Backend>(backend);
  device.is_gpu = device.backend != Backend::cpu;
  device.name = rest_of(line);
  return device;
}

Descriptor read_problem(std::istream& line) {
  Descriptor gemm;
  read_into(line, std::tie(gemm.batch, gemm.m, gemm.n, gemm.k, gemm.trans_a, gemm.trans_b,
                           gemm.beta, gemm.bias));
  for (Storage* storage : {&gemm.a_storage, &gemm.b_storage, &gemm.c_storage})
    read_into(line, std::tie(storage->stride.emplace()));
  std::string activation;
  read_into(line, std::tie(activation));
  gemm.activation = parse_name<Activation>(activation);
  if (const std::string precision = rest_of(line); !precision.empty())
    gemm.precision = parse_name<Precision>(precision);
  if (gemm.results() * gemm.k == 0) throw BadRequest("a size must be positive");
  gemm.validate();
  return gemm;
}

// False if the selector does not offer the plan.
bool read_timing(std::istream& line, Contest& contest, const DeviceInfo& device) {
  double microseconds = 0;
  read_into(line, std::tie(microseconds));
  if (microseconds <= 0) throw BadRequest("a time must be positive");
  const std::string label = rest_of(line);
  for (const Math math : maths_of(contest.gemm.precision, device)) {
    const Plans plans = candidates(contest.gemm, device, math);
    const auto found = std::ranges::find(plans, label, label_of);
    if (found == plans.end()) continue;
    contest.timings.push_back({*found, microseconds});
    return true;
  }
  return false;
}

}  // namespace

std::vector<Math> maths_of(Precision precision, const DeviceInfo& device) {
  if (precision == Precision::f32 && device.is_gpu) return {Math::fma, Math::split};
  if (precision == Precision::f32 || precision == Precision::f64) return {Math::fma};
  if (!device.is_gpu) throw BadRequest("a CPU has only f32 and f64");
  return {Math::tensor};
}

void print_timings(const Timings& timings) {
  const DeviceInfo& device = timings.device;
  fmt::print("{} {} {}\n", name_of(device.backend), fmt::join(numbers_of(device), " "),
             device.name);
  for (const auto& [gemm, plans] : timings.contests) {
    fmt::print("{:d} {:d} {:d} {:d} {:d} {:d} {} {:d} {} {} {} {} {}\n", gemm.batch, gemm.m, gemm.n,
               gemm.k, gemm.trans_a, gemm.trans_b, gemm.beta, gemm.bias, gemm.a().stride,
               gemm.b().stride, gemm.c().stride, name_of(gemm.activation), name_of(gemm.precision));
    for (const auto& [plan, microseconds] : plans)
      fmt::print("\t{:.4g} {}\n", microseconds, label_of(plan));
  }
}

Timings read_timings(const std::string& path) {
  Timings timings;
  std::size_t unknown = 0;
  const std::vector<std::string> lines = split(read_text_file(path), '\n');
  for (const auto& [index, text] : std::views::enumerate(lines)) {
    std::istringstream line(text);
    with_context(fmt::format("'{}', line {}", path, index + 1), [&] {
      if (index == 0) {
        timings.device = read_device(line);
      } else if (text.starts_with('\t') && !timings.contests.empty()) {
        if (!read_timing(line, timings.contests.back(), timings.device)) ++unknown;
      } else if (!text.empty()) {
        timings.contests.push_back({read_problem(line)});
      }
    });
  }
  std::erase_if(timings.contests, [](const Contest& contest) { return contest.timings.empty(); });
  if (timings.contests.empty())
    throw BadRequest(fmt::format("'{}' has no plan that runs here", path));
  if (unknown > 0)
    notice("Left out {} times, of plans that the selector does not offer here.\n", unknown);
  return timings;
}

}  // namespace ladder::gemm
