#include "kernels/expression/hard_values.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/inputs.hpp"

namespace ladder::expression {

HostArray hard_values(const Program& program, std::size_t array, Precision precision,
                      std::size_t count) {
  std::vector<double> constants{0};
  for (const Node& node : program.nodes) {
    if (node.is_constant() && std::isfinite(node.value)) constants.push_back(node.value);
  }
  const std::size_t period = std::min(count, hard_period);
  const HostArray draws = random_array(Precision::f64, 2 * period, Distribution::uniform, array);
  const auto value = [&](std::size_t i) {
    const double x = draws.as<double>()[2 * i];
    const double share = std::abs(draws.as<double>()[2 * i + 1]);
    const double constant = constants[static_cast<std::size_t>(share * 0x1p20) % constants.size()];
    switch (i % 4) {
      case 0:
        return std::round(2.5 * x);  // where ties are common
      case 1:
        return std::copysign(constant, x);
      case 2:
        return 2 * x * constant;
      default:
        return x * std::exp2(16 * share - 8);
    }
  };

  HostArray values(count * element_bytes(precision));
  with_real(precision, [&]<class Real>() {
    const auto all = values.as<Real>();
    for (std::size_t i = 0; i < period; ++i) all[i] = static_cast<Real>(value(i));
#pragma omp parallel for if (count > parallel_threshold)
    for (std::size_t first = period; first < count; first += hard_period)
      std::copy_n(all.begin(), std::min(period, count - first), &all[first]);
  });
  return values;
}

}  // namespace ladder::expression
