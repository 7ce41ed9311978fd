#pragma once

#include "common/device.hpp"
#include "common/link.hpp"
#include "kernels/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder {

constexpr std::size_t guard_bytes = Device::slice_alignment;  // on each side of the output

// For a check's data, which is not timed.
Link quickest_link(Device& device, const Footprint& footprint);

// A problem's buffers on one device, with guard bands round the output.
class Stage {
 public:
  Stage(Device& device, const Footprint& footprint)
      : Stage(device, footprint, quickest_link(device, footprint)) {}
  Stage(Device& device, const Footprint& footprint, Link link);

  const Operands& operands() const { return operands_; }

  // Uploads a trial's inputs, poisons the output, launches and checks. Throws WrongResult.
  Counters check(const Launch& launch, const Trial& trial);
  // The same for each in turn. The last one's counters are returned, and its inputs stay.
  Counters check(const Launch& launch, const std::vector<Trial>& trials);

 private:
  Device& device_;
  Buffer guarded_output_;
  Operands operands_;
  Link link_;
  HostArray readback_;
};

}  // namespace ladder
