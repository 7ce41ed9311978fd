#include "bench/stage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"

namespace ladder {
namespace {

constexpr std::byte poison{0xFF};  // a NaN in every precision
constexpr std::byte guard{0xA5};   // a number, so that adding to it shows

void check_guards(std::span<const std::byte> guarded) {
  const auto damaged = [](std::byte value) { return value != guard; };
  const auto before = guarded.first(guard_bytes);
  const auto after = guarded.last(guard_bytes);
  if (const auto found = std::ranges::find_if(before, damaged); found != before.end()) {
    throw WrongResult(fmt::format("wrote {} bytes before the output", before.end() - found));
  }
  if (const auto found = std::ranges::find_if(after, damaged); found != after.end()) {
    throw WrongResult(
        fmt::format("wrote past the end of the output, {} bytes on", found - after.begin()));
  }
}

}  // namespace

// Pinning takes milliseconds, which only large arrays pay back.
Link quickest_link(Device& device, const Footprint& footprint) {
  constexpr std::size_t usual_bytes = 16U << 20;
  const bool staged = device.info().is_gpu && footprint.device_bytes() >= usual_bytes;
  return {device, staged ? TransferMode::staged : TransferMode::pageable, usual_bytes};
}

Stage::Stage(Device& device, const Footprint& footprint, Link link)
    : device_(device),
      guarded_output_(device.allocate(footprint.output_bytes + 2 * guard_bytes)),
      operands_{.output = device.slice(guarded_output_, guard_bytes, footprint.output_bytes)},
      link_(std::move(link)),
      readback_(guarded_output_.bytes) {
  for (const std::size_t bytes : footprint.input_bytes) {
    operands_.inputs.push_back(device.allocate(bytes));
  }
}

Counters Stage::check(const Launch& launch, const Trial& trial) {
  for (std::size_t i = 0; i < trial.inputs.size(); ++i) {
    link_.upload(operands_.inputs[i], trial.inputs[i].as());
  }
  device_.fill(guarded_output_, guard);
  device_.fill(operands_.output, poison);
  link_.upload(operands_.output, trial.initial_output.as());
  launch();
  link_.download(readback_.as(), guarded_output_);
  try {
    check_guards(readback_.as());
    return trial.check(readback_.part(guard_bytes, operands_.output.bytes));
  } catch (const WrongResult& wrong) {
    throw WrongResult(fmt::format("wrong result on {}: {}", trial.name, wrong.what()));
  }
}

Counters Stage::check(const Launch& launch, const std::vector<Trial>& trials) {
  Counters counters;
  for (const Trial& trial : trials) counters = check(launch, trial);
  return counters;
}

}  // namespace ladder
