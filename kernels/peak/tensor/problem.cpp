#include "kernels/peak/tensor/problem.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "common/errors.hpp"
#include "kernels/inputs.hpp"

namespace ladder::peak {

double Tensor::flops() const {
  return 2 * static_cast<double>(groups * repeats * rows * columns * depth());
}

Footprint Tensor::footprint() const {
  return {{(rows + columns) * row_bytes}, groups * rows * sizeof(float), false, 0};
}

std::vector<Trial> Tensor::trials() const {
  const HostArray input =
      random_array(precision, (rows + columns) * depth(), Distribution::uniform, 1);
  if (precision == Precision::tf32) {
    for (std::uint32_t& bits : input.as<std::uint32_t>()) bits &= 0xFFFFE000;  // what TF32 holds
  }

  std::array<double, rows> sums{};
  std::array<double, rows> tolerances{};
  with_element(precision, [&]<class Real>() {
    const auto a = input.as<Real>().first(rows * depth());
    const auto b = input.as<Real>().subspan(a.size());
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < b.size(); ++i) {
        const double term = repeats * double{a[row * depth() + i % depth()]} * b[i];
        sums[row] += term;
        tolerances[row] += std::abs(term) * repeats * 0x1p-22;
      }
    }
  });

  const auto check = [=](const HostArray& output) {
    for (std::size_t i = 0; const float found : output.as<float>()) {
      if (!(std::abs(found - sums[i % rows]) <= tolerances[i % rows])) {
        throw WrongResult(fmt::format("element {} is {}, expected {}", i, found, sums[i % rows]));
      }
      ++i;
    }
    return Counters{};
  };
  return {{.name = "random inputs", .inputs = {input}, .check = check}};
}

}  // namespace ladder::peak
