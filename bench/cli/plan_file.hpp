// The file of --tune and --plans: a line for each row, with its device and the plan that it runs.
#pragma once

#include <filesystem>

#include "bench/cli/machine.hpp"
#include "bench/measure/runner.hpp"
#include "kernels/stored_plans.hpp"

namespace ladder {

// The first field of its line.
std::string plan_key(const Row& row);

// Every failure is a BadRequest.
class PlanFile {
 public:
  // Refuses a file that has plans of a device other than this machine's chosen ones.
  PlanFile(std::filesystem::path path, Machine& machine);
  // The same, but makes the file if it is absent or empty.
  static PlanFile to_write(const std::filesystem::path& path, Machine& machine);

  // Sets the row's plan, if there is one here.
  bool apply_to(Row& row) const;
  // The file is whole at every moment, and keeps its other rows.
  void store(const Row& row);

 private:
  void write() const;

  std::filesystem::path path_;
  StoredPlans entries_;
};

}  // namespace ladder
