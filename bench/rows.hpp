// Which rows a run has.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/machine.hpp"
#include "bench/settings.hpp"
#include "kernels/variant.hpp"

namespace ladder {

struct Row {
  std::string name;
  std::shared_ptr<const Problem> problem;
  const DeviceInfo* device = nullptr;
  const Variant* variant = nullptr;
  const Variant* baseline = nullptr;  // null for a baseline's own row, and where none can run

  // As Google Benchmark reports and filters it.
  std::string full_name() const { return name + "/manual_time"; }
};

struct Selection {
  std::vector<Row> rows;  // problem by problem, so that one problem's data is held at a time
  std::vector<std::string> omissions;  // what the filter asked for but was left out, and why
};

// Throws BadRequest for a bad filter, or a shape of the user's that does not fit in memory.
Selection select_rows(const Settings& settings, Machine& machine);

}  // namespace ladder
