// Copying and filling host memory with all threads: one core alone cannot keep memory busy.
#pragma once

#include <cstddef>
#include <span>

namespace ladder {

// The two have the same size. A long copy bypasses the cache: a device reads from memory twice as
// fast as from a core's cache.
void copy_in_parallel(std::span<std::byte> to, std::span<const std::byte> from);

void fill_in_parallel(std::span<std::byte> bytes, std::byte value);

}  // namespace ladder
