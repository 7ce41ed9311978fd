// Reading the file that --tune writes.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/device.hpp"

namespace ladder {

constexpr std::string_view plans_heading = "# Kernel Ladder plans, format 1";

struct StoredPlan {
  bool operator==(const StoredPlan&) const = default;

  std::string device;  // its device_text()
  std::string plan;    // its label
};
using StoredPlans = std::map<std::string, StoredPlan>;  // by the row's name and details

std::string device_text(const DeviceInfo& device);

// Throws BadRequest.
StoredPlans read_plans(const std::filesystem::path& path);

}  // namespace ladder
