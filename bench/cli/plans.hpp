// What --plans, --tune and --list-plans do with the selected rows.
#pragma once

#include "bench/cli/machine.hpp"
#include "bench/measure/runner.hpp"

namespace ladder {

void apply_plans(const std::string& path, std::vector<Row>& rows, Machine& machine);
void tune_plans(const Settings& settings, std::vector<Row>& rows, Machine& machine, Runner& runner);
void list_plans(const std::vector<Row>& rows);

}  // namespace ladder
