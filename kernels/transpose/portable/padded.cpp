#include "kernels/transpose/portable/launch.hpp"

namespace ladder::transpose {
namespace {

const bool registered = add_variant(square_tile_variant({.name = "padded",
                                                         .idea = "tiles without bank conflicts",
                                                         .step = 40,
                                                         .backends = portable_backends}));

}  // namespace
}  // namespace ladder::transpose
