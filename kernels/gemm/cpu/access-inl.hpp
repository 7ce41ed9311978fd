// Ways to read and write a vector: whole, or at the end of a row that does not fill it.
#if defined(LADDER_GEMM_ACCESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_GEMM_ACCESS_INL
#undef LADDER_GEMM_ACCESS_INL
#else
#define LADDER_GEMM_ACCESS_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

#include "kernels/gemm/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::gemm::cpu::HWY_NAMESPACE {

// Hides where a pointer comes from. GCC would keep every address that a tile uses up to date on the
// stack, from tile to tile, which takes longer than a short sum.
template <class T>
HWY_INLINE T* opaque(T* pointer) {
  asm volatile("" : "+r"(pointer));
  return pointer;
}

// Hides that an offset is a multiple of a stride. GCC would add up each row's address at every
// term, which costs an eighth of the speed on a core that runs two threads.
HWY_INLINE std::size_t opaque_offset(std::size_t offset) {
  if (!__builtin_constant_p(offset)) asm("" : "+r"(offset));
  return offset;
}

// Keeps what was loaded in registers. GCC would load a vector again for each of a few uses.
HWY_INLINE void end_loads() { asm volatile("" ::: "memory"); }

// Reads and writes all of a vector's lanes.
template <class D>
struct Whole {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const { return hn::LoadU(D(), from); }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const { hn::StoreU(value, D(), to); }
};

// Reads and writes only the first few, under a mask.
template <class D>
struct Masked {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const {
    return hn::MaskedLoad(hn::FirstN(D(), count), D(), from);
  }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const {
    hn::BlendedStore(value, hn::FirstN(D(), count), D(), to);
  }

  std::size_t count;
};

// Steps back to end where the row does. The lanes that it shares with the vector before it get the
// same values twice.
template <class D>
struct Overlapping {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const {
    return hn::LoadU(D(), from + count - hn::MaxLanes(D()));
  }
  HWY_INLINE void store(hn::Vec<D> value, hn::TFromD<D>* to) const {
    hn::StoreU(value, D(), to + count - hn::MaxLanes(D()));
  }

  std::size_t count;
};

// The first few without a mask: half a vector, a quarter and so on, as the bits of the count say.
template <class D>
struct Pieces {
  using Half = hn::Half<D>;
  static constexpr std::size_t half = hn::MaxLanes(D()) / 2;

  HWY_INLINE hn::Vec<D> load([[maybe_unused]] const hn::TFromD<D>* from) const {
    if constexpr (half == 0) {
      return hn::Zero(D());
    } else {
      const auto rest = Pieces<Half>{count}.load(from + (count & half));
      return (count & half) != 0 ? Combine(D(), rest, hn::LoadU(Half(), from))
                                 : ZeroExtendVector(D(), rest);
    }
  }
  HWY_INLINE void store([[maybe_unused]] hn::Vec<D> value,
                        [[maybe_unused]] hn::TFromD<D>* to) const {
    if constexpr (half > 0) {
      auto rest = LowerHalf(Half(), value);
      if ((count & half) != 0) {
        hn::StoreU(rest, Half(), to);
        rest = UpperHalf(Half(), value);
      }
      Pieces<Half>{count}.store(rest, to + (count & half));
    }
  }

  std::size_t count;
};

// A vector of several squares, whose rows lie a square's height apart. `row` reads and writes each.
template <class D, class Row>
struct Squares {
  using T = hn::TFromD<D>;
  using Half = hn::Half<D>;
  static constexpr std::size_t half = hn::MaxLanes(D()) / 2;

  HWY_INLINE hn::Vec<D> load(const T* from) const {
    if constexpr (half < square_side<T>) {
      return row.load(from);
    } else {
      const Squares<Half, Row> each{row, stride};
      return Combine(D(), each.load(from + half * stride), each.load(from));
    }
  }
  HWY_INLINE void store(hn::Vec<D> value, T* to) const {
    if constexpr (half < square_side<T>) {
      row.store(value, to);
    } else {
      const Squares<Half, Row> each{row, stride};
      each.store(LowerHalf(Half(), value), to);
      each.store(UpperHalf(Half(), value), to + half * stride);
    }
  }

  Row row;
  std::size_t stride;
};

// The bias is the same in every row.
template <class Access>
HWY_INLINE Access for_bias(Access access) {
  if constexpr (requires { access.stride; }) access.stride = 0;
  return access;
}

}  // namespace ladder::gemm::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
