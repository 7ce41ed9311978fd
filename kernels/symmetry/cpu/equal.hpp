#pragma once

#include <cstddef>

namespace ladder::symmetry::cpu {

// With no early exit, unlike std::equal, so that it is vectorised.
template <class T>
bool all_equal(const T* first, const T* second, std::size_t count) {
  T differences = 0;
#pragma omp simd reduction(+ : differences)
  for (std::size_t i = 0; i < count; ++i) differences += first[i] != second[i] ? T{1} : T{0};
  return differences == 0;
}

}  // namespace ladder::symmetry::cpu
