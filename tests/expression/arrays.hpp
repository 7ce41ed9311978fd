#pragma once

#include <algorithm>
#include <vector>

#include "common/host_array.hpp"
#include "common/precision.hpp"

namespace ladder::test {

inline HostArray array_of(const std::vector<double>& values, Precision precision) {
  HostArray array(values.size() * element_bytes(precision));
  with_real(precision, [&]<class Real>() { std::ranges::copy(values, array.as<Real>().begin()); });
  return array;
}

}  // namespace ladder::test
