// What the CPU rungs share: a Gemm's buffers as a Product.
#pragma once

#include "kernels/gemm/cpu/product.hpp"
#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::gemm::cpu {

template <class T>
Product<T> product_of(const Gemm& gemm, const Operands& operands) {
  const auto input = [&](std::size_t index, std::size_t rows, std::size_t columns,
                         bool transposed) {
    const T* const data = operands.inputs[index].as<T>();
    return transposed ? Matrix<const T>{data, rows, columns, 1, rows}
                      : Matrix<const T>{data, rows, columns, columns};
  };
  return {.a = input(0, gemm.m, gemm.k, gemm.trans_a),
          .b = input(1, gemm.k, gemm.n, gemm.trans_b),
          .c = {operands.output.as<T>(), gemm.m, gemm.n, gemm.n},
          .bias = {gemm.bias ? operands.inputs[2].as<T>() : nullptr, gemm.m, gemm.n, 0},
          .alpha = static_cast<T>(gemm.alpha),
          .beta = static_cast<T>(gemm.beta)};
}

}  // namespace ladder::gemm::cpu
