#include "bench/measure/stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/bulk_memory.hpp"
#include "common/errors.hpp"

namespace ladder {
namespace {

constexpr std::byte not_a_number{0xFF};  // in every precision
constexpr std::byte no_answer{0x5A};     // 1.5e16 as a float, and finite in every precision
// A number, so that adding to it shows. The inputs' guards are NaN, so that reading them does.
constexpr std::byte output_guard{0xA5};

std::vector<GuardedSize> with_bare_inputs(std::vector<GuardedSize> sizes) {
  for (GuardedSize& size : std::span(sizes).first(sizes.size() - 1)) size.guard = 0;
  return sizes;
}

}  // namespace

// Pinning takes milliseconds, which only large arrays pay back.
Link quickest_link(Device& device, const Footprint& footprint) {
  constexpr std::size_t usual_bytes = 16U << 20;
  const bool staged = device.info().is_gpu && footprint.device_bytes() >= usual_bytes;
  return {device, staged ? TransferMode::staged : TransferMode::pageable, usual_bytes};
}

Stage::Stage(Device& device, const std::vector<GuardedSize>& sizes, Link link)
    : device_(device),
      link_(std::move(link)),
      output_(device, sizes.back(), output_guard),
      operands_{.output = output_.inside()},
      readback_(output_.whole().bytes),
      pattern_(device.allocate(repeat_period)) {
  for (const GuardedSize& size : std::span(sizes).first(sizes.size() - 1)) {
    operands_.inputs.push_back(inputs_.emplace_back(device, size, not_a_number).inside());
  }
}

Stage::Stage(Device& device, const Footprint& footprint)
    : Stage(device, with_bare_inputs(guarded_sizes(footprint)), quickest_link(device, footprint)) {}

Counters Stage::check(const Prepared& prepared, const std::vector<Trial>& trials) {
  const Launch& launch = prepared.launch_to_check();
  Counters counters;
  for (const Trial& trial : trials) {
    load(trial);
    launch();
    check_inputs("");
    Counters earlier = std::exchange(counters, check_output(prepared, ""));
    counters.insert(earlier.extract("rounded_twice"));
  }
  if (trial_.initial_output.bytes() == 0) {
    device_.fill(operands_.output, filler_ = not_a_number);
    launch();
    check_output(prepared, ", with NaN in the old output");
  }
  return counters;
}

void Stage::load(const Trial& trial) {
  input_hashes_.resize(inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::span<const std::byte> data = trial.inputs.at(i).as();
    const bool was_loaded = !trial_.inputs.empty() && trial_.inputs[i].as().data() == data.data();
    if (was_loaded && inputs_[i].hash() == input_hashes_[i]) continue;
    link_.upload(inputs_[i].inside(), data);
    input_hashes_[i] = inputs_[i].hash();
  }
  trial_ = trial;

  const std::span<const std::byte> start = trial.initial_output.as();
  if (start.empty()) {
    device_.fill(pattern_, no_answer);
    restore_output();
  } else {
    device_.upload(pattern_, start.first(std::min(start.size(), repeat_period)));
    link_.upload(operands_.output, start);
  }
}

void Stage::restore_output(bool past_cache) {
  filler_ = no_answer;
  Launch& restore = restorers_[past_cache];
  if (!restore) restore = repeater(device_, operands_.output, pattern_, past_cache);
  restore();
}

Counters Stage::check_output(const Prepared& of, const std::string& occasion) {
  Counters counters = verdict_on_output(occasion);
  if (counters.contains("rounded_twice") && !of.may_round_twice)
    refuse(occasion, "it is rounded to 16 bits before the epilogue's last step");
  return counters;
}

Counters Stage::verdict_on_output(const std::string& occasion) {
  const std::tuple key{trial_.name, input_hashes_, output_.hash()};
  if (passed_.contains(key)) return passed_.at(key);
  link_.download(readback_.as(), output_.whole());
  HostArray output;
  try {
    output = output_.unwrap(readback_, "the output");
    check_padding(output);
    return passed_[key] = trial_.check(output);
  } catch (const WrongElement& wrong) {
    refuse(occasion,
           is_unwritten(wrong.bytes, output) ? wrong.name() + " was not written" : wrong.what());
  } catch (const WrongResult& wrong) {
    refuse(occasion, wrong.what());
  }
}

void Stage::check_padding(const HostArray& output) const {
  const std::span<const std::byte> start = trial_.initial_output.as();
  for (const auto [first, size] : trial_.padding) {
    for (std::size_t i = first; i < first + size; ++i) {
      if (output.as()[i] != (start.empty() ? filler_ : start[i]))
        throw WrongResult(fmt::format("wrote to the padding of the output, at byte {}", i));
    }
  }
}

bool Stage::is_unwritten(std::span<const std::byte> element, const HostArray& output) const {
  const std::span<const std::byte> start = trial_.initial_output.as();
  if (start.empty()) return std::ranges::count(element, no_answer) == std::ssize(element);
  return std::ranges::equal(element,
                            start.subspan(element.data() - output.as().data(), element.size()));
}

void Stage::check_inputs(const std::string& occasion) {
  for (const auto& [index, input] : std::views::enumerate(inputs_)) {
    if (input.hash() == input_hashes_[index]) continue;
    const std::string name = fmt::format("input {} of {}", index + 1, inputs_.size());
    const HostArray copy(input.whole().bytes);
    link_.download(copy.as(), input.whole());
    try {
      const std::span<const std::byte> now = input.unwrap(copy, name).as();
      const auto changed = std::ranges::mismatch(now, trial_.inputs[index].as()).in1;
      throw WrongResult(fmt::format("changed {}, at byte {}", name, changed - now.begin()));
    } catch (const WrongResult& wrong) {
      refuse(occasion, wrong.what());
    }
  }
}

// The next variant must not pay for the damage that this one did.
void Stage::refuse(const std::string& occasion, const std::string& fault) {
  output_.lay_guards();
  for (const GuardedBuffer& input : inputs_) input.lay_guards();
  throw WrongResult(fmt::format("wrong result on {}{}: {}", trial_.name, occasion, fault));
}

}  // namespace ladder
