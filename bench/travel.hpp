// What it costs to move a problem's data to a device and back.
#pragma once

#include "common/device.hpp"
#include "kernels/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder {

// Times by the host's clock, since the host does part of the work.
class Travel {
 public:
  Travel(Device& device, Operands operands, Trial trial);

  // `upload_s` and `download_s`, which all variants share, and this launch's `end_to_end_s`.
  Counters measure(const Launch& launch);

 private:
  void upload();
  void download();

  Device& device_;
  Operands operands_;
  Trial trial_;
  HostArray output_;
  Counters transfers_;
};

}  // namespace ladder
