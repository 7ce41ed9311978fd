#pragma once

#include <vector>

namespace ladder {

struct Summary {
  double mean = 0;
  double median = 0;
  double least = 0;
  double noise = 0;  // the interquartile range over the median
};

Summary summarize(std::vector<double> samples);  // at least one

}  // namespace ladder
