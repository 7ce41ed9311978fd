#pragma once

#include <optional>

#include "common/device.hpp"

namespace ladder::cuda {

// Asks the driver's management library. Nothing, where that is missing or will not say.
std::optional<ClockState> read_clock_state(int device_index);

}  // namespace ladder::cuda
