// A problem's buffers on one device, and the checks of what a launch did to them.
#pragma once

#include <map>
#include <tuple>

#include "bench/measure/guarded_buffer.hpp"
#include "common/link.hpp"
#include "kernels/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder {

// For a check's data, which is not timed.
Link quickest_link(Device& device, const Footprint& footprint);

// Every check throws WrongResult.
class Stage {
 public:
  Stage(Device& device, const std::vector<GuardedSize>& sizes, Link link);
  // With bare inputs, so that a memory checker sees a stray read.
  Stage(Device& device, const Footprint& footprint);

  const Operands& operands() const { return operands_; }

  // Launches on each trial from a finite output, and on the last from NaNs too if the output is not
  // an operand. The last one's counters are returned, and its inputs stay.
  Counters check(const Prepared& prepared, const std::vector<Trial>& trials);
  Counters check(const Launch& launch, const std::vector<Trial>& trials) {
    return check(Prepared{launch}, trials);
  }
  Counters check(const Launch& launch, const Trial& trial) {
    return check(launch, std::vector{trial});
  }

  // For further launches on those inputs: before each, after any, and after all.
  void restore_output(bool past_cache = false);
  Counters check_output(const Prepared& of, const std::string& occasion);
  void check_inputs(const std::string& occasion);

 private:
  void load(const Trial& trial);
  Counters verdict_on_output(const std::string& occasion);
  void check_padding(const HostArray& output) const;
  bool is_unwritten(std::span<const std::byte> element, const HostArray& output) const;
  [[noreturn]] void refuse(const std::string& occasion, const std::string& fault);

  Device& device_;
  Link link_;
  std::vector<GuardedBuffer> inputs_;
  GuardedBuffer output_;
  Operands operands_;
  HostArray readback_;
  Buffer pattern_;
  std::map<bool, Launch> restorers_;
  Trial trial_;         // the one that is loaded
  std::byte filler_{};  // what the output was filled with, unless the trial has its own
  std::vector<std::uint64_t> input_hashes_;
  // Outputs that have passed, by trial, inputs and hash. The same bits need not be fetched again.
  std::map<std::tuple<std::string, std::vector<std::uint64_t>, std::uint64_t>, Counters> passed_;
};

}  // namespace ladder
