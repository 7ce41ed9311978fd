#pragma once

#include <random>

#include "kernels/gemm/problem.hpp"

namespace ladder::test {

// A row-major float32 matrix of `element(row, column)`.
template <class Element>
HostArray matrix(std::size_t rows, std::size_t columns, Element element) {
  HostArray array(rows * columns * sizeof(float));
  for (std::size_t i = 0; i < rows * columns; ++i)
    array.as<float>()[i] = element(i / columns, i % columns);
  return array;
}

// Any options, with each dimension from 1 to `largest`, and a multiple of 4 half of the time.
inline gemm::Parameters random_parameters(std::mt19937& random, std::size_t largest) {
  const auto coin = [&] { return random() % 2 == 0; };
  const auto size = [&] {
    return coin() ? 1 + random() % largest : 4 * (1 + random() % (largest / 4));
  };
  return {.m = size(),
          .n = size(),
          .k = size(),
          .trans_a = coin(),
          .trans_b = coin(),
          .alpha = coin() ? 1 : -0.7,
          .beta = coin() ? 0 : 1.3,
          .bias = coin(),
          .input = static_cast<Distribution>(random() % names(Distribution{}).size())};
}

}  // namespace ladder::test
