#include "tests/support/devices.hpp"

#include "bench/cli/shape_text.hpp"
#include "bench/measure/stage.hpp"
#include "common/backends.hpp"
#include "common/errors.hpp"
#include "common/names.hpp"
#include "kernels/gemm/sm90/instructions.hpp"

namespace ladder::test {

const std::vector<Device*>& devices() {
  // Never closed: a driver may shut down before static objects do.
  static const auto& opened = *new std::vector<Device*>([] {
    std::vector<Device*> all;
    for (const Backend backend : all_backends) {
      const Survey found = survey(backend);
      if (!found.devices.empty())
        all.push_back(open_device(choose_device(found.devices)).release());
    }
    return all;
  }());
  return opened;
}

Device* device_of(Backend backend) {
  for (Device* device : devices()) {
    if (device->info().backend == backend) return device;
  }
  return nullptr;
}

Device* hopper() {
  Device* device = device_of(Backend::cuda);
  return device != nullptr && !gemm::wgmma_obstacle(device->info()) ? device : nullptr;
}

Counters check(const Variant& variant, const Problem& problem, Device& device,
               const std::vector<Trial>& trials) {
  Stage stage(device, problem.footprint());
  const Prepared prepared = prepare_within_limits(variant, problem, device, stage.operands());
  return stage.check(prepared, trials);
}

void expect_all_right(const Problem& problem, const std::vector<Trial>& trials,
                      const VariantFilter& wanted) {
  int checked = 0;
  for (Device* device : devices()) {
    const DeviceInfo& info = device->info();
    for (const Variant* variant : ladder_of(problem, info.backend)) {
      if (find_obstacle(*variant, problem, info) || (wanted && !wanted(*variant, info))) continue;
      const auto check_unless_left_out = [&] {
        try {
          check(*variant, problem, *device, trials);
        } catch (const LeftOut&) {
          if (!variant->guest) throw;  // a library may have no algorithm for the problem
        }
      };
      EXPECT_NO_THROW(check_unless_left_out())
          << problem.title << '/' << name_of(info.backend) << '/' << variant->name << '/'
          << name_of(problem.precision) << '/' << shape_text(problem.shape);
      ++checked;
    }
  }
  if (checked == 0) GTEST_SKIP() << "no variant of " << problem.title << " can run here";
}

}  // namespace ladder::test
