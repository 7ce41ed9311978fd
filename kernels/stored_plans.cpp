#include "kernels/stored_plans.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/csv.hpp"
#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"

namespace ladder {

std::string device_text(const DeviceInfo& device) {
  return fmt::format("{}, {} {}", trim(device.name), device.compute_units,
                     device.backend == Backend::cpu ? "threads" : "units");
}

StoredPlans read_plans(const std::filesystem::path& path) {
  std::vector<Record> records = parse_csv(read_text_file(path), '\t');
  for (Record& record : records) std::erase(record.cells, "");
  std::erase_if(records, [](const Record& record) { return record.cells.empty(); });
  if (!std::ranges::contains(records, plans_heading,
                             [](const Record& record) { return record.cells[0]; })) {
    throw BadRequest(
        fmt::format("'{}' lacks the line '{}', so it holds no plans that this release reads",
                    path.string(), plans_heading));
  }
  StoredPlans plans;
  for (const Record& record : records) {
    const std::vector<std::string>& fields = record.cells;
    if (fields[0].starts_with('#')) continue;
    with_context(fmt::format("'{}', line {}", path.string(), record.line), [&] {
      if (fields.size() != 3 || std::ranges::count(fields[0], '/') != 4)
        throw BadRequest("it needs a row, a device and a plan, with tabs between");
      const StoredPlan plan{fields[1], fields[2]};
      if (plans.emplace(fields[0], plan).first->second != plan)
        throw BadRequest("an earlier line gives this row another plan or device");
    });
  }
  return plans;
}

}  // namespace ladder
