#pragma once

#include <array>
#include <cstddef>
#include <string_view>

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

}  // namespace ladder
