#include "bench/cli/plans.hpp"

#include <algorithm>

#include "bench/cli/plan_file.hpp"
#include "bench/measure/signals.hpp"
#include "common/notice.hpp"
#include "common/text_file.hpp"

namespace ladder {
namespace {

bool has_plans(const Row& row) { return row.variant->candidates != nullptr; }

void require_plans(const std::vector<Row>& rows) {
  if (std::ranges::none_of(rows, has_plans))
    throw BadRequest("no selected row has plans: GEMM's tuned, mma, split and tensor do");
}

}  // namespace

void apply_plans(const std::string& path, std::vector<Row>& rows, Machine& machine) {
  const PlanFile file(path, machine);
  std::size_t stored = 0;
  for (Row& row : rows) stored += file.apply_to(row) ? 1 : 0;
  notice("'{}' has plans for {} of the {} rows that take one.\n", path, stored,
         std::ranges::count_if(rows, has_plans));
}

void tune_plans(const Settings& settings, std::vector<Row>& rows, Machine& machine,
                Runner& runner) {
  require_plans(rows);
  PlanFile file = PlanFile::to_write(settings.tune_path, machine);
  if (was_read(settings.out_path)) throw BadRequest("plans and results need a file each");
  for (Row& row : rows) {
    if (!has_plans(row)) continue;
    name_on_crash(row.name);
    const Measurement best = runner.run(Task::tune, row, {});
    row.plan = best.label;
    file.store(row);
    notice("Tuned {}: {}. Of {} timed, {:.2f} times as fast as the selector's.\n", row.name,
           row.plan, best.samples, best.counters.at("speedup"));
  }
}

void list_plans(const std::vector<Row>& rows) {
  require_plans(rows);
  for (const Row& row : rows) {
    if (!has_plans(row)) continue;
    for (const Candidate& candidate : row.variant->candidates(*row.problem, *row.device))
      fmt::print("{}\t{}\n", plan_key(row), candidate.label);
  }
}

}  // namespace ladder
