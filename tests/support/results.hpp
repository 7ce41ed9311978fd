#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace ladder::test {

struct Results : Outcome {
  nlohmann::json context;
  nlohmann::json rows;
};

// Runs the command with a result file, and reads that as strict JSON.
inline Results run_for_results(std::vector<std::string> command) {
  const auto path = scratch_path("results.json");
  std::filesystem::remove(path);
  command.push_back("--benchmark_out=" + path.string());
  const Outcome outcome = run(std::move(command));
  const auto file = nlohmann::json::parse(read_file(path));
  return {outcome, file.at("context"), file.at("benchmarks")};
}

}  // namespace ladder::test
