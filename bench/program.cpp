#include "bench/program.hpp"

#include <fmt/format.h>

#include "bench/crash_notice.hpp"
#include "bench/driver.hpp"
#include "bench/flags.hpp"
#include "bench/measure_rows.hpp"
#include "common/thread_placement.hpp"

namespace ladder {
namespace {

// `attempt` throws, or returns a remark.
bool try_rows(const std::vector<Row>& rows, std::string_view verdict,
              const std::function<std::string(const Row&)>& attempt) {
  std::size_t failed = 0;
  for (const Row& row : rows) {
    name_on_crash(row.name);
    try {
      fmt::print("ok      {}{}\n", row.name, attempt(row));
    } catch (const std::exception& error) {
      fmt::print("FAILED  {}\n    {}\n", row.name, error.what());
      ++failed;
    }
    std::fflush(stdout);
  }
  fmt::print("{} of {} rows {}.\n", rows.size() - failed, rows.size(), verdict);
  return failed == 0;
}

bool verify_rows(const Settings& settings, const std::vector<Row>& rows) {
  Driver driver(settings);
  return try_rows(rows, "are right", [&](const Row& row) {
    const Counters counters = driver.verify(row);
    return counters.contains("error") ? fmt::format("  error {:.1e}", counters.at("error")) : "";
  });
}

bool compile_rows(const Settings& settings, const std::vector<Row>& rows) {
  Driver driver(settings);
  return try_rows(rows, "compile", [&](const Row& row) {
    driver.compile(row);
    return "";
  });
}

bool carry_out(const Settings& settings) {
  if (settings.action == Action::help) {
    print_help();
    return true;
  }
  for (const Operation& operation : operations()) {
    if (const auto answer = operation.answer ? operation.answer(settings.request) : std::nullopt) {
      fmt::print("{}", *answer);
      return true;
    }
  }
  Machine machine(settings);
  if (settings.action == Action::list_devices) {
    machine.print_devices();
    return true;
  }

  const auto [rows, omissions] = select_rows(settings, machine);
  for (const std::string& omission : omissions) fmt::print(stderr, "{}\n", omission);
  if (rows.empty()) {
    throw BadRequest(omissions.empty() ? "no row matches: --benchmark_list_tests shows their names"
                                       : "no selected row can run here");
  }
  if (settings.action == Action::list_rows) {
    for (const Row& row : rows) fmt::print("{}\n", row.full_name());
    return true;
  }
  if (settings.action == Action::compile) return compile_rows(settings, rows);
  return settings.action == Action::verify ? verify_rows(settings, rows)
                                           : measure_rows(settings, rows);
}

}  // namespace

int run_program(const std::vector<std::string>& arguments) {
  ask_pocl_to_bind_its_threads();
  try {
    return carry_out(parse_flags(arguments)) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return dynamic_cast<const BadRequest*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace ladder
