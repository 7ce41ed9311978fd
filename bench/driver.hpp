// The one path that every row takes: prepare, check, warm up, sample.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "bench/rows.hpp"
#include "bench/settings.hpp"
#include "bench/stage.hpp"
#include "bench/travel.hpp"

namespace ladder {

struct Measurement {
  std::size_t samples = 0;
  double mean_seconds = 0;
  Counters counters;
  std::string label;
  std::string baseline_failure;  // why there is no speedup, if there should have been one
};

// It holds one problem's data on one device at a time. Failures are thrown.
class Driver {
 public:
  explicit Driver(const Settings& settings) : settings_(settings) {}

  void compile(const Row& row);
  Counters verify(const Row& row);
  Measurement measure(const Row& row, const Budget& budget);

 private:
  // What the rows of one problem on one device share.
  struct Scene {
    Device& device;
    Stage stage;
    std::optional<Prepared> baseline;
    std::string baseline_failure;
    std::optional<Travel> travel;
    std::optional<double> move_seconds;
    std::optional<double> arithmetic_seconds;
  };

  Device& open(const DeviceInfo& info);
  Link link_to(Device& device, const Footprint& footprint);
  Scene& enter(const Row& row);
  const Prepared* checked_baseline(const Row& row, Scene& scene);
  double ceiling_seconds(const Row& row, Scene& scene);
  double peak_flops(const Row& row, Device& device);

  const Settings& settings_;
  std::map<Backend, std::unique_ptr<Device>> devices_;
  std::map<Backend, Link> staged_links_;  // kept, because pinning is slow
  std::map<std::tuple<Backend, std::string, Precision>, double> peak_flops_;
  std::shared_ptr<const Problem> problem_;
  std::vector<Trial> trials_;
  std::unique_ptr<Scene> scene_;
};

}  // namespace ladder
