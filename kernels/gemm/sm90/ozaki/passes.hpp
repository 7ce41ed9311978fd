// The host's side of the portable kernels, which come before and after the INT8 products.
#pragma once

#include <array>

#include "kernels/gemm/gpu/launch.hpp"

namespace ladder::gemm::ozaki {

// The greatest coprime numbers that fit in a byte. Fourteen give about DGEMM's error.
constexpr std::array<unsigned, 14> moduli{256, 255, 253, 251, 247, 241, 239,
                                          233, 229, 227, 223, 217, 211, 199};

constexpr std::size_t tile_rows = 128;
constexpr std::size_t tile_columns = 256;

inline std::size_t pitch(const Descriptor& gemm) { return round_up(gemm.k, 128); }  // of a plane
inline std::size_t tiles(const Descriptor& gemm) {
  return ceil_div(gemm.m, tile_rows) * ceil_div(gemm.n, tile_columns);
}

// The bytes of A, B and C for one modulus.
inline std::array<std::size_t, 3> plane_bytes(const Descriptor& gemm) {
  return {gemm.m * pitch(gemm), gemm.n * pitch(gemm), tiles(gemm) * tile_rows * tile_columns};
}

struct Workspace {
  Workspace(const Descriptor& gemm, Device& device);

  Buffer a_planes;
  Buffer b_planes;
  Buffer c_planes;
  Buffer scales;
  Buffer is_trusted;
};

// A kernel of this folder, with the moduli's constants.
Source source_of(const std::string& file, const Descriptor& gemm, Defines defines);

// Fills all of the workspace but C's planes. `counts` is that of counting_fallback().
Launch split(const Descriptor& gemm, Device& device, const Operands& operands,
             const Workspace& workspace, const Buffer& counts);

// Writes C from its planes, if they are trusted.
Launch reconstruct(const Descriptor& gemm, Device& device, const Operands& operands,
                   const Workspace& workspace);

}  // namespace ladder::gemm::ozaki
