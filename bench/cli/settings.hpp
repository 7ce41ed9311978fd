// Everything that the command line decides.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "bench/measure/sampler.hpp"
#include "common/device.hpp"
#include "common/link.hpp"
#include "kernels/operation.hpp"

namespace ladder {

enum class Action { measure, verify, compile, list_rows, list_plans, list_devices, version, help };

enum class Format { console, json, csv };
constexpr std::array<std::string_view, 3> names(Format /*tag*/) {
  return {"console", "json", "csv"};
}

struct Settings {
  Action action = Action::measure;
  Request request;
  std::string filter;
  std::map<std::string, std::string> list_context;  // of the request's lists, once they are read
  std::vector<std::string> kernel_files;
  std::string plans_path;
  std::string tune_path;
  std::map<Backend, std::string> wanted_devices;
  std::set<Backend> required;
  std::optional<Cache> cache;
  std::optional<std::size_t> threads;
  TransferMode transfer = TransferMode::pageable;
  Budget budget;
  unsigned timeout_seconds = 45;  // for building or launching a user's kernel
  Format format = Format::console;
  bool one_time_unit = false;  // on the console, in place of the one that suits each row
  std::optional<bool> colour;  // by default, on a terminal
  bool aggregates_only = false;
  bool display_aggregates_only = false;
  std::string out_path;
  Format out_format = Format::json;

  Cache cache_on(const DeviceInfo& device) const {
    return cache.value_or(device.is_gpu ? Cache::cold : Cache::hot);
  }
};

}  // namespace ladder
