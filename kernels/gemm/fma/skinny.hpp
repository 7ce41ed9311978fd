// The host's side of skinny.cl, for a C of only a few rows or columns.
#pragma once

#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm {

// The shape as skinny.cl sees it, and what follows from that alone.
struct SkinnyView {
  SkinnyView(const Descriptor& gemm, const DeviceInfo& device);

  static constexpr std::size_t item_lines = 4;
  static constexpr std::size_t resident_items = 512;  // on a compute unit

  std::size_t run_depth() const { return k_major ? width : 1; }
  std::size_t group_lines(std::size_t depth_items) const {
    return group_size / depth_items * item_lines;
  }
  std::size_t groups(std::size_t depth_items) const;  // for one matrix

  bool a_is_short;
  bool k_major;  // the long operand
  std::size_t short_lines;
  std::size_t long_lines;
  std::size_t width;  // of the long operand's loads
  std::size_t group_size = 256;
  std::size_t load_depth = 4;  // values of k that a work-item loads together: as registers allow
};

struct SkinnyPlan {
  std::size_t depth_items = 1;  // work-items of a group that share K: a power of two
  std::size_t k_splits = 1;     // at most
  bool f64_sums = false;        // so that a float32 result is rounded only once

  std::string label() const;
  Prepared prepare(const Descriptor& gemm, Device& device, const Operands& operands) const;
};

}  // namespace ladder::gemm
