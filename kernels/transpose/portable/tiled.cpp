#include "kernels/transpose/portable/launch.hpp"

namespace ladder::transpose {
namespace {

const bool registered = add_variant(square_tile_variant({.name = "tiled",
                                                         .idea = "32 by 32 tiles in local memory",
                                                         .step = 30,
                                                         .backends = portable_backends}));

}  // namespace
}  // namespace ladder::transpose
