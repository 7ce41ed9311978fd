// What the CLBlast baselines share.
#pragma once

#include <clblast.h>

#include "kernels/variant.hpp"

namespace ladder {

// Throws DeviceFault unless the status is success.
void check_clblast(clblast::StatusCode status);

// Its kernels index a buffer with an int, and it does not check that one will do.
Obstacle clblast_index_obstacle(std::size_t elements);

Context describe_clblast(const DeviceInfo& device);

}  // namespace ladder
