// A variant is one way to solve a problem: a rung of its ladder, or the baseline beside it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/device.hpp"
#include "kernels/problem.hpp"

namespace ladder {

struct Operands {
  std::vector<Buffer> inputs;
  Buffer output;

  std::size_t longest_bytes() const;
};

// Idle threads spin, and would take the CPUs from whatever is timed next. A launch is right without
// start(), but its threads then lie anywhere.
struct ThreadPool {
  std::function<void()> start;
  std::function<void()> stop;
};

struct Prepared {
  Launch launch;                       // everything that reads the inputs, packing included
  std::string configuration;           // what the variant chose, for the row's label
  std::function<Counters()> counters;  // its own counters, read after a launch on the timed inputs
  std::optional<ThreadPool> own_pool;  // if it runs on host threads that are not OpenMP's
  // Only for a launch that carries data to or from the host, which is then timed by the host's
  // clock: the whole way from the input to the output, with the launch as one leg.
  Launch round_trip;
  bool stores_past_cache = false;  // so its output is restored that way too
  unsigned timeout_seconds = 0;    // for each launch of a user's kernel
  bool may_round_twice = false;    // to 16 bits, inside the epilogue: only where we cannot mend it

  const Launch& launch_to_check() const { return round_trip ? round_trip : launch; }
};

// Decides the ceiling that a row is measured against, and the inputs that it must survive.
enum class Arithmetic {
  ieee,
  relaxed,   // may mishandle NaN, Inf and subnormals
  tensor,    // tensor cores in the problem's precision
  emulated,  // float32 from three tensor-core products
};

using Context = std::map<std::string, std::string>;

inline const std::vector<Backend> portable_backends{Backend::opencl, Backend::cuda};
constexpr int baseline_step = 0;

// A high guess at the seconds that one call takes. It comes from nominal rates, not a measurement,
// so that a machine always runs the same rows.
using Pace = std::function<double(const Problem&, const DeviceInfo&)>;
Pace share_of_peak(double share);
Pace share_of_one_core(double share);
Pace bytes_a_second(double rate);

struct VariantInfo {
  std::string name;
  std::string idea;  // one line
  int step = 0;      // its place on the ladder, or baseline_step
  std::vector<Backend> backends;
  std::vector<Precision> precisions{Precision::f32, Precision::f64};
  Arithmetic arithmetic = Arithmetic::ieee;
  Pace pace = share_of_peak(1);  // to leave it out where a call takes seconds
  bool guest = false;            // no rung of ours: a user's kernel, or a library at its best
  bool is_users = false;         // it may crash, or never end
  // Library versions for the run's context. A key that starts with "warning_" is also shown.
  std::function<Context(const DeviceInfo&)> describe;
  std::string family;  // shared by the tunings of one kernel, of which a run names the best
};

// One of the plans that a variant could run on a problem.
struct Candidate {
  std::string label;  // starts with its kernel's name
  std::function<Prepared(Device&, const Operands&)> prepare;
};

inline std::string kernel_of(const std::string& label) {
  return label.substr(0, label.find_first_of(" ,"));
}

struct Variant : VariantInfo {
  std::function<bool(const Problem&)> solves;
  std::function<Obstacle(const Problem&, const DeviceInfo&)> obstacle;
  // May compile and allocate, but the operands hold no data yet. The launch is run many times, on
  // different data.
  std::function<Prepared(const Problem&, Device&, const Operands&)> prepare;
  // If it has plans to choose from. prepare() takes the first.
  std::function<std::vector<Candidate>(const Problem&, const DeviceInfo&)> candidates;
};

// A variant for the problems of type P.
template <class P>
Variant make_variant(VariantInfo info,
                     std::function<Prepared(const P&, Device&, const Operands&)> prepare,
                     std::function<Obstacle(const P&, const DeviceInfo&)> obstacle = {}) {
  return {std::move(info),
          [](const Problem& problem) { return dynamic_cast<const P*>(&problem) != nullptr; },
          [obstacle = std::move(obstacle)](const Problem& problem, const DeviceInfo& device) {
            return obstacle ? obstacle(static_cast<const P&>(problem), device) : std::nullopt;
          },
          [prepare = std::move(prepare)](const Problem& problem, Device& device,
                                         const Operands& operands) {
            return prepare(static_cast<const P&>(problem), device, operands);
          }};
}

// A rung's file ends with `const bool registered = add_variant(make_variant<P>(...))`.
bool add_variant(Variant variant);

// The variants that solve a problem on a back end: the baseline, then up the ladder.
std::vector<const Variant*> ladder_of(const Problem& problem, Backend backend);

// Whether a sweep runs it: the baseline, `tuned`, the top of the ladder, and the guests.
bool is_contender(const Variant& variant, const std::vector<const Variant*>& ladder);

// The variant's own obstacle, or a precision that it or the device lacks.
Obstacle find_obstacle(const Variant& variant, const Problem& problem, const DeviceInfo& device);

// Prepares the variant, with smaller work-groups if a compiled kernel needs them. Throws LeftOut if
// it has none that are small enough.
Prepared prepare_within_limits(const Variant& variant, const Problem& problem, Device& device,
                               const Operands& operands);

}  // namespace ladder
