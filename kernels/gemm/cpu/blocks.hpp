// How one thread cuts its part of a product to fit the caches, and what it copies.
#pragma once

#include "kernels/gemm/cpu/plan.hpp"

namespace ladder::gemm::cpu {

Blocks dot_blocks(const Layout& part, const Layout& whole, const Geometry& geometry);

Blocks tile_blocks(const Layout& part, const Layout& whole, const Geometry& geometry);

}  // namespace ladder::gemm::cpu
