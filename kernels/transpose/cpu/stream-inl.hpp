// Transposing what does not fit in the cache. Memory wants long runs on both sides, and reads and
// writes at the same time. So a thread does a little of three things in turn: it prefetches the
// next tile along its rows, turns a slab of this tile's columns into a buffer, and writes the slab
// before from a second buffer, in whole lines that bypass the cache.
#if defined(LADDER_TRANSPOSE_STREAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LADDER_TRANSPOSE_STREAM_INL
#undef LADDER_TRANSPOSE_STREAM_INL
#else
#define LADDER_TRANSPOSE_STREAM_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "kernels/transpose/cpu/registers-inl.hpp"
#include "kernels/transpose/cpu/streaming.hpp"

HWY_BEFORE_NAMESPACE();
namespace ladder::transpose::cpu::HWY_NAMESPACE {

// Asks for a tile and the `halo` rows above it, in A's order, over so many `calls`.
template <class T>
class Prefetcher {
 public:
  // A row that starts inside a line shares that one with the tile before, which has fetched it.
  Prefetcher(const Matrices<T>& tile, std::size_t halo, std::size_t calls)
      : next_(tile.a - halo * tile.a_stride + line<T> - 1),
        step_(tile.columns == tile.a_stride ? run<T> : tile.a_stride),
        left_(ceil_div((halo + tile.rows) * tile.a_stride, step_)),
        pace_(ceil_div(left_, calls)) {}

  // Always whole runs: a loop of varying length costs a tenth of the speed.
  HWY_INLINE void fetch() {
    for (std::size_t i = 0; i < pace_ && left_ > 0; ++i, --left_, next_ += step_) {
      HWY_UNROLL(8)
      for (std::size_t offset = 0; offset < run<T>; offset += line<T>)
        hwy::Prefetch(next_ + offset);
    }
  }

 private:
  const T* next_;
  std::size_t step_;
  std::size_t left_;  // runs
  std::size_t pace_;
};

// Writes a buffered slab, one run a call.
template <class T>
struct RunWriter {
  const T* from = nullptr;
  std::size_t from_step = 0;
  T* to = nullptr;
  std::size_t to_step = 0;
  std::size_t length = 0;
  std::size_t left = 0;  // elements

  // A run begins `early`, where a line of B does.
  HWY_INLINE void write() {
    const std::size_t early = reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % line<T>;
    const std::size_t count = std::min(length, left);
    const auto stream = [&](std::size_t elements) HWY_ATTR {
      const Tag<T> d;
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < elements; i += lanes<T>) {
        hn::Stream(hn::LoadU(d, from - early + i), d, to - early + i);
      }
    };
    count == run<T> ? stream(run<T>) : stream(count);
    from += from_step, to += to_step, left -= count;
  }
};

// The slab's `b` is the buffer.
template <class T>
HWY_INLINE void buffer_slab(const Matrices<T> slab, Prefetcher<T>& next, RunWriter<T>& writer) {
  for (std::size_t top = 0; top < slab.rows; top += lanes<T>) {
    const std::size_t row = std::min(top, slab.rows - lanes<T>);  // the last strip may overlap
    for (std::size_t left = 0; left < slab.columns; left += line<T>) {
      next.fetch();
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < line<T>; i += patch_columns<T>) {
        if (left + i >= slab.columns) break;
        move_patch(slab.a + row * slab.a_stride + left + i, slab.a_stride,
                   slab.b + (left + i) * slab.b_stride + row, slab.b_stride);
      }
      if (writer.left > 0) writer.write();
    }
  }
  while (writer.left > 0) writer.write();
}

template <class T>
void stream_tiles(const Streaming<T>& plan, std::size_t first, std::size_t end, T* buffers) {
  constexpr std::size_t usual_pitch = Streaming<T>::usual_pitch;
  const std::size_t pitch = plan.spans_rows() ? plan.tile_rows : usual_pitch;
  const std::size_t halo = plan.halo;
  const std::size_t width = plan.slab_columns;
  RunWriter<T> writer;
  for (std::size_t index = first, turn = 0; index < end; ++index) {
    const Matrices<T> tile = plan.tile(index);
    Prefetcher<T> next(plan.tile(std::min(index + 1, end - 1)), halo,
                       ceil_div(tile.columns, line<T>) * ceil_div(halo + tile.rows, lanes<T>));
    for (std::size_t left = 0; left < tile.columns; left += width) {
      const auto [a, b, rows, columns, a_stride, b_stride] = tile.block(0, left, tile.rows, width);
      T* const buffer = buffers + turn++ % 2 * pitch * width;
      const T* const top = a - halo * a_stride;
      // The usual slabs are compiled apart, with their sizes known.
      if (pitch == usual_pitch && columns == line<T>) {
        buffer_slab<T>({top, buffer, halo + rows, line<T>, a_stride, usual_pitch}, next, writer);
      } else if (pitch == usual_pitch && columns == run<T>) {
        buffer_slab<T>({top, buffer, halo + rows, run<T>, a_stride, usual_pitch}, next, writer);
      } else {
        buffer_slab<T>({top, buffer, halo + rows, columns, a_stride, pitch}, next, writer);
      }
      writer = plan.spans_rows()
                   ? RunWriter<T>{buffer, run<T>, b, run<T>, run<T>, rows * columns}
                   : RunWriter<T>{buffer + halo, pitch, b, b_stride, rows, rows * columns};
    }
  }
  while (writer.left > 0) writer.write();
  hwy::FlushStream();
}

}  // namespace ladder::transpose::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
