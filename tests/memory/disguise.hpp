// Ways to reach the code that a variant would choose on another machine, with small inputs.
#pragma once

#include <hwy/targets.h>

#include "tests/support/devices.hpp"

namespace ladder::test {

// While it lives, the device reports what `change` makes of its description.
class Disguise {
 public:
  Disguise(Device& device, const std::function<void(DeviceInfo&)>& change)
      : info_(const_cast<DeviceInfo&>(device.info())), truth_(info_) {
    change(info_);
  }
  Disguise(const Disguise&) = delete;
  Disguise& operator=(const Disguise&) = delete;
  ~Disguise() { info_ = truth_; }

 private:
  DeviceInfo& info_;
  DeviceInfo truth_;
};

// A GPU that any matrix fills.
inline void as_tiny_gpu(DeviceInfo& device) {
  device.is_gpu = true;
  device.compute_units = 0;
}

inline void as_large_gpu(DeviceInfo& device) {
  device.is_gpu = true;
  device.compute_units = 100;
}

inline void as_cpu(DeviceInfo& device) { device.is_gpu = false; }

inline VariantFilter tuned_on(const Device& wanted) {
  return [&wanted](const Variant& variant, const DeviceInfo& device) {
    return variant.name == "tuned" && &device == &wanted.info();
  };
}

inline bool ours(const Variant& variant, const DeviceInfo& /*device*/) {
  return variant.step != baseline_step;
}

inline void on_every_instruction_set(const std::function<void()>& action) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    action();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace ladder::test
