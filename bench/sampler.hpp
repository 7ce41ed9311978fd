// How many times a launch is timed, and in what order with its baseline.
#pragma once

#include <vector>

#include "common/device.hpp"
#include "kernels/variant.hpp"

namespace ladder {

struct Budget {
  double seconds = 0.3;  // by the host's clock, for a row and its baseline together
  bool stop_when_steady = true;
  double warm_up_seconds = 0.01;
  std::size_t samples = 0;  // if set, exactly this many, however long they take
};

// Seconds for each contender. They take turns, so that a drifting machine slows them alike. The
// first one decides when to stop.
std::vector<std::vector<double>> sample_in_turn(Device& device, Cache cache,
                                                const std::vector<const Prepared*>& contenders,
                                                const Budget& budget);

}  // namespace ladder
