#include "kernels/opencl/clblast.hpp"

#include <climits>

#include "common/opencl/opencl.hpp"

namespace ladder {

void check_clblast(clblast::StatusCode status) {
  opencl::check(static_cast<cl_int>(status), "in CLBlast");
}

Obstacle clblast_index_obstacle(std::size_t elements) {
  return elements > INT_MAX ? Obstacle("CLBlast's indices have 31 bits") : std::nullopt;
}

Context describe_clblast(const DeviceInfo& /*device*/) {
  return {{"clblast_version", LADDER_CLBLAST_VERSION}};
}

}  // namespace ladder
