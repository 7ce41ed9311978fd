#include "kernels/library/choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "common/names.hpp"
#include "common/notice.hpp"
#include "kernels/gemm/naming.hpp"
#include "kernels/gemm/select/select.hpp"
#include "kernels/library/status.hpp"

namespace ladder::library {
namespace {

// Never freed: signatures name their plans by this address.
std::atomic<const StoredPlans*> stored_plans = nullptr;

void put_first(gemm::Plans& plans, const StoredPlans::value_type& entry, const DeviceInfo& device) {
  const auto& [row, stored] = entry;
  const auto found = std::ranges::find(plans, stored.plan, gemm::label_of);
  if (stored.device == device_text(device) && found != plans.end()) {
    std::rotate(plans.begin(), found, found + 1);
    return;
  }
  static std::atomic_flag said;
  if (said.test_and_set()) return;
  notice(
      "Kernel Ladder: passing over stored plans that do not suit {}, such as '{}' for {} on {}.\n",
      device_text(device), stored.plan, row, stored.device);
}

}  // namespace

const StoredPlans* plans_in_use() { return stored_plans; }

gemm::Plans ranked_plans(const Signature& signature, const DeviceInfo& device) {
  const gemm::Descriptor gemm = signature.descriptor();
  const bool splits = signature.split && !gemm::mma_obstacle(device);
  gemm::Plans plans = candidates(gemm, device, splits ? gemm::Math::split : gemm::Math::fma);
  if (signature.stored_plans == nullptr) return plans;

  const auto entry = signature.stored_plans->find(fmt::format(
      "{}/{}/{}/{}/{}{}", title_of(gemm), name_of(device.backend), splits ? "split" : "tuned",
      name_of(gemm.precision), fmt::join(shape_of(gemm), "x"), details_of(gemm)));
  if (entry != signature.stored_plans->end()) put_first(plans, *entry, device);
  return plans;
}

}  // namespace ladder::library

kernel_ladder_status kernel_ladder_use_plans(const char* path) try {
  using namespace ladder;
  static std::mutex reading;
  const std::scoped_lock lock(reading);
  library::stored_plans = path == nullptr ? nullptr : new StoredPlans(read_plans(path));
  return KERNEL_LADDER_OK;
} catch (const std::exception&) {
  return ladder::library::failure();
}
