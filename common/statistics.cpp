#include "common/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ladder {

Summary summarize(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto count = static_cast<double>(samples.size());
  const auto quantile = [&](double share) {
    const double place = share * (count - 1);
    return std::lerp(samples[static_cast<std::size_t>(std::floor(place))],
                     samples[static_cast<std::size_t>(std::ceil(place))],
                     place - std::floor(place));
  };
  const double median = quantile(0.5);
  return {.mean = std::reduce(samples.begin(), samples.end()) / count,
          .median = median,
          .least = samples.front(),
          .noise = median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0};
}

}  // namespace ladder
