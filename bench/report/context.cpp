#include "bench/report/context.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <ranges>
#include <set>

#include "commit.hpp"
#include "common/names.hpp"

namespace ladder {
namespace {

std::string options_text(const Request& request) {
  std::vector<std::string> words;
  for (const auto& [name, values] : request.options) {
    for (const std::string& value : values) {
      words.push_back(fmt::format("--{}{}{}", name, value.empty() ? "" : "=", value));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::string describe_build() {
  auto built =
      all_backends | std::views::filter(is_built) | std::views::transform(name_of<Backend>);
  return fmt::format("Kernel Ladder {}\ncommit: {}\ncompiler: {}\nback ends: {}\n", LADDER_VERSION,
                     LADDER_COMMIT, LADDER_COMPILER, fmt::join(built, ", "));
}

Context describe_run(const Settings& settings, const std::vector<Row>& rows) {
  const Request& request = settings.request;
  const bool is_sweep = request.suite == Suite::sweep;
  Context context{{"result_format", "1"},
                  {"rows", std::to_string(rows.size())},
                  {"commit", LADDER_COMMIT},
                  {"compiler", LADDER_COMPILER},
                  {"suite", std::string(!request.names_shapes() || is_sweep ? name_of(request.suite)
                                                                            : "custom")},
                  {"input", std::string(name_of(request.input))},
                  {"transfer", std::string(name_of(settings.transfer))},
                  {"options", options_text(request)}};
  if (is_sweep && request.lists.empty()) context["seed"] = std::to_string(request.seed);
  if (is_sweep && !request.lists.empty()) {
    const auto name = [](const std::filesystem::path& path) { return path.filename().string(); };
    context["shapes"] =
        fmt::to_string(fmt::join(request.lists | std::views::transform(name), ", "));
  }
  context.insert(settings.list_context.begin(), settings.list_context.end());
  const std::string& plans = settings.tune_path.empty() ? settings.plans_path : settings.tune_path;
  if (!plans.empty()) context["plans"] = std::filesystem::path(plans).filename();
  std::set<const Variant*> described{nullptr};
  for (const Row& row : rows) {
    if (row.problem->digest && !context.contains("operands"))
      context["operands"] = row.problem->digest();
    const DeviceInfo& device = *row.device;
    const std::string backend(name_of(device.backend));
    context[backend + "_device"] = device.name;
    context[backend + "_driver"] = device.driver;
    context[backend + "_cache"] = name_of(settings.cache_on(device));
    if (!device.is_gpu) context[backend + "_threads"] = std::to_string(device.compute_units);
    for (const Variant* variant : {row.variant, row.baseline}) {
      if (described.insert(variant).second && variant->describe)
        context.merge(variant->describe(device));
    }
  }
  return context;
}

}  // namespace ladder
