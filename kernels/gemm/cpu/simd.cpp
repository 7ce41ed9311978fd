// Highway compiles this file once for each instruction set, and picks one at run time.
#include "kernels/gemm/cpu/simd.hpp"

// A tile is an array of vectors, which those of unknown length cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gemm/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/gemm/cpu/dots-inl.hpp"
#include "kernels/gemm/cpu/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

template <class T>
Simd<T> simd() {
  return {{.target = hwy::TargetName(HWY_TARGET),
           .lanes = lanes<T>,
           .tile_rows = tile_rows,
           .tile_columns = tile_vectors * lanes<T>,
           .dot_columns = dot_columns,
           .most_dots = most_dots,
           .block_size = block_bytes / sizeof(T)},
          multiply_by_tiles<T>,
          multiply_by_dots<T>,
          collect<T>};
}

Simds simds() { return {simd<float>(), simd<double>()}; }

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ladder::gemm::cpu {

HWY_EXPORT(simds);
Simds best_simds() { return HWY_DYNAMIC_DISPATCH(simds)(); }

}  // namespace ladder::gemm::cpu
#endif
