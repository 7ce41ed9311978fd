#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "common/half.hpp"

namespace ladder {

enum class Precision { f32, f64, tf32, f16, bf16 };

constexpr std::array<std::string_view, 5> names(Precision /*tag*/) {
  return {"f32", "f64", "tf32", "f16", "bf16"};
}

constexpr std::size_t element_bytes(Precision precision) {
  if (precision == Precision::f64) return 8;
  return precision == Precision::f16 || precision == Precision::bf16 ? 2 : 4;
}

// Calls `function.operator()<Real>()` with double for f64 and with float otherwise.
template <class Function>
decltype(auto) with_real(Precision precision, Function&& function) {
  if (precision == Precision::f64) return function.template operator()<double>();
  return function.template operator()<float>();
}

// The same with the type that an array holds, which is narrower in f16 and bf16.
template <class Function>
decltype(auto) with_element(Precision precision, Function&& function) {
  if (precision == Precision::f16) return function.template operator()<Float16>();
  if (precision == Precision::bf16) return function.template operator()<Bfloat16>();
  return with_real(precision, std::forward<Function>(function));
}

}  // namespace ladder
