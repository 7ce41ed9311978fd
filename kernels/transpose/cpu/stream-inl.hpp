// Transposing what does not fit in the cache. Memory wants long runs on both sides, and reads and
// writes at the same time. So a thread reads one tile along its rows into a buffer, and meanwhile
// writes the tile before from a second buffer, in whole lines that bypass the cache.
#if defined(LADDER_TRANSPOSE_STREAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_TRANSPOSE_STREAM_INL
#undef LADDER_TRANSPOSE_STREAM_INL
#else
#define LADDER_TRANSPOSE_STREAM_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "kernels/transpose/cpu/registers-inl.hpp"
#include "kernels/transpose/cpu/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::transpose::cpu::HWY_NAMESPACE {

// A buffer holds a tile in strips of `lanes` rows. A strip holds one vector for each column, and
// two more to keep the strips in different sets of the cache.
template <class T>
constexpr std::size_t strip = (Streaming<T>::tile_columns + 2) * lanes<T>;

// Writes the columns of a buffered tile, one a call.
template <class T>
class ColumnWriter {
 public:
  ColumnWriter() = default;
  ColumnWriter(const T* buffer, const Matrices<T>& tile)
      : column_(buffer),
        end_(buffer + tile.columns * lanes<T>),
        b_(tile.b),
        b_stride_(tile.b_stride),
        rows_(tile.rows) {}

  bool done() const { return column_ == end_; }

  // The column starts `early` rows up, where a line of B starts: at some lane of an earlier strip.
  HWY_INLINE void write() {
    const Tag<T> d;
    const std::size_t early = reinterpret_cast<std::uintptr_t>(b_) / sizeof(T) % line<T>;
    const std::size_t lane = (line<T> - early) % lanes<T>;
    const T* from = column_ - (early + lane) / lanes<T> * strip<T>;
    const auto rotation = hn::SetTableIndices(d, cycle.data() + lane);
    const auto in_upper = hn::FirstN(d, lanes<T> - lane);
    auto upper = hn::TableLookupLanes(hn::Load(d, from), rotation);
    T* const end = b_ - early + rows_;
    for (T* to = b_ - early; to < end; to += lanes<T>) {
      from += strip<T>;
      const auto lower = hn::TableLookupLanes(hn::Load(d, from), rotation);
      hn::Stream(hn::IfThenElse(in_upper, upper, lower), d, to);
      upper = lower;
    }
    column_ += lanes<T>;
    b_ += b_stride_;
  }

 private:
  // Not Iota(), whose stores to the stack would queue behind those that go to memory.
  static constexpr auto cycle = [] {
    std::array<hwy::MakeSigned<T>, 2 * lanes<T>> lane{};
    for (std::size_t i = 0; i < lane.size(); ++i) lane[i] = i % lanes<T>;
    return lane;
  }();

  const T* column_ = nullptr;
  const T* end_ = nullptr;
  T* b_ = nullptr;
  std::size_t b_stride_ = 0;
  std::size_t rows_ = 0;
};

// Reads `lanes` rows into a strip, and prefetches on into the next. For each cache line along
// them it writes one column of the other tile, which is as many bytes.
template <class T>
HWY_INLINE void read_strip(const T* a, std::size_t stride, std::size_t columns, T* to,
                           ColumnWriter<T>& writer) {
  constexpr std::ptrdiff_t lookahead = 4 * line<T>;
  for (const T* const end = a + columns; a < end; a += line<T>, to += line<T> * lanes<T>) {
    const T* const wanted = a + lookahead + (end - a > lookahead ? 0 : lanes<T> * stride - columns);
    for (std::size_t row = 0; row < lanes<T>; ++row) hwy::Prefetch(wanted + row * stride);
    HWY_UNROLL(4)
    for (std::size_t column = 0; column < line<T>; column += patch_columns<T>) {
      if (a + column < end) move_patch(a + column, stride, to + column * lanes<T>, lanes<T>);
    }
    if (!writer.done()) writer.write();
  }
}

template <class T>
void stream_tiles(const Streaming<T>& plan, std::size_t first, std::size_t end, T* buffers) {
  constexpr std::size_t size = Streaming<T>::buffer_size / 2;
  static_assert(((line<T> + Streaming<T>::tile_rows) / lanes<T> + 1) * strip<T> <= size);
  ColumnWriter<T> writer;
  for (std::size_t index = first; index < end; ++index) {
    const Matrices<T> tile = plan.tile(index);
    T* const buffer = buffers + index % 2 * size;
    const std::size_t halo_strips = plan.halo / lanes<T>;
    // The halo is the end of the tile above, which the other buffer may hold already.
    const std::size_t kept = index > first && index % plan.down() > 0 ? halo_strips : 0;
    const T* const above = buffers + (index + 1) % 2 * size + plan.tile_rows / lanes<T> * strip<T>;
    for (std::size_t i = 0; i < kept; ++i) {
      std::copy_n(above + i * strip<T>, tile.columns * lanes<T>, buffer + i * strip<T>);
    }
    const T* const top = tile.a - plan.halo * tile.a_stride;
    for (std::size_t i = kept; i < halo_strips + tile.rows / lanes<T>; ++i) {
      read_strip(top + i * lanes<T> * tile.a_stride, tile.a_stride, tile.columns,
                 buffer + i * strip<T>, writer);
    }
    while (!writer.done()) writer.write();
    writer = {buffer + halo_strips * strip<T>, tile};
  }
  while (!writer.done()) writer.write();
  hwy::FlushStream();
}

}  // namespace ladder::transpose::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
