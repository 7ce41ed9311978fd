#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>

#include "bench/cli/environment.hpp"
#include "bench/cli/flags.hpp"
#include "bench/cli/plans.hpp"
#include "bench/cli/rows.hpp"
#include "bench/lists/workload.hpp"
#include "bench/measure/driver.hpp"
#include "bench/measure/measure_rows.hpp"
#include "bench/measure/signals.hpp"
#include "bench/measure/worker.hpp"
#include "bench/report/console_text.hpp"
#include "bench/report/context.hpp"
#include "common/notice.hpp"
#include "kernels/user/variants.hpp"

namespace ladder {
namespace {

// --verify or --compile.
bool try_rows(Task task, const std::vector<Row>& rows, Runner& runner) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const Row& row : rows) {
    name_on_crash(row.name);
    try {
      const Counters counters = runner.run(task, row, {}).counters;
      fmt::print(
          "ok      {}{}{}\n", row.name, cautions(counters),
          counters.contains("error") ? fmt::format("  error {:.1e}", counters.at("error")) : "");
      ++passed;
    } catch (const LeftOut& reason) {
      notice("Left out ({}): {}\n", reason.what(), row.name);
    } catch (const std::exception& error) {
      fmt::print("FAILED  {}\n    {}\n", row.name, error.what());
      ++failed;
    }
    std::fflush(stdout);
  }
  fmt::print("{} of {} rows {}.\n", passed, passed + failed,
             task == Task::verify ? "are right" : "compile");
  return failed == 0;
}

std::string why_no_row(const Settings& settings, const Problems& problems, bool any_left_out) {
  if (any_left_out || (problems.empty() && !settings.request.lists.empty()))
    return "no selected row can run here, for the reasons above";
  if (problems.empty()) {
    return fmt::format("no row matches: the selected operations have no problem {}",
                       settings.request.names_shapes() ? "with as many numbers as --shape has"
                                                       : "in that --suite");
  }
  std::set<std::string> titles;
  for (const auto& problem : problems)
    titles.insert(problem->title.substr(0, problem->title.find('.')));
  return fmt::format(
      "no row matches the filter '{}'. The other flags leave rows of {}: "
      "--benchmark_list_tests with no filter shows them",
      settings.filter, fmt::join(titles, ", "));
}

bool run_rows(Settings settings) {
  const std::string their_ladders = naming_flag("kernel", [&] {
    return user::add_kernel_files(settings.kernel_files, settings.request.options.contains("expr"));
  });
  if (settings.filter.empty()) settings.filter = their_ladders;
  lists::Workload listed =
      naming_flag("shapes", [&] { return lists::read_workload(settings.request); });
  for (const std::string& remark : listed.notices) notice("{}\n", remark);
  settings.list_context = listed.context;
  Problems problems = listed.problems;
  std::ranges::move(select_problems(settings.request), std::back_inserter(problems));
  std::optional<Worker> worker;
  if (!settings.kernel_files.empty()) worker.emplace(settings);

  Machine machine(settings);
  Driver driver(settings);
  Runner& runner = worker ? static_cast<Runner&>(*worker) : driver;
  auto [rows, omissions] = select_rows(settings, problems, machine, runner);
  for (const std::string& omission : omissions) notice("{}\n", omission);
  if (rows.empty()) throw BadRequest(why_no_row(settings, problems, !omissions.empty()));
  if (settings.action == Action::list_rows) {
    for (const Row& row : rows) fmt::print("{}\n", row.full_name());
    return true;
  }
  if (settings.action == Action::list_plans) {
    list_plans(rows);
    return true;
  }
  if (!settings.plans_path.empty())
    naming_flag("plans", [&] { apply_plans(settings.plans_path, rows, machine); });
  if (!settings.tune_path.empty())
    naming_flag("tune", [&] { tune_plans(settings, rows, machine, runner); });
  if (settings.action == Action::measure) return measure_rows(settings, rows, runner);
  return try_rows(settings.action == Action::verify ? Task::verify : Task::compile, rows, runner);
}

bool carry_out(const Settings& settings) {
  // Only a measurement has more to do when its reader has gone.
  if (settings.action != Action::measure) std::signal(SIGPIPE, SIG_DFL);
  if (settings.action == Action::help) {
    print_help();
    return true;
  }
  if (settings.action == Action::version) {
    fmt::print("{}", describe_build());
    return true;
  }
  for (const Operation& operation : operations()) {
    if (const auto answer = operation.answer ? operation.answer(settings.request) : std::nullopt) {
      fmt::print("{}", *answer);
      return true;
    }
  }
  if (settings.action != Action::list_devices) return run_rows(settings);
  Machine(settings).print_devices();
  return true;
}

}  // namespace

int run_program(const std::vector<std::string>& arguments) {
  settle_environment();
  try {
    const bool passed = carry_out(parse_flags(arguments));
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    notice("error: {}\n", error.what());
    return dynamic_cast<const BadRequest*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace ladder
