#include "kernels/gemm/sm90/ozaki/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstdint>

namespace ladder::gemm::ozaki {
namespace {

using Wide = unsigned __int128;

std::array<std::string, 3> limbs_of(Wide number) {
  const auto limb = [=](unsigned first) {
    return fmt::format("{}.0", static_cast<std::uint64_t>(number >> first) % (1ULL << 37));
  };
  return {limb(74), limb(37), limb(0)};
}

std::string constants() {
  Wide product = 1;
  for (const unsigned modulus : moduli) product *= modulus;
  std::string each;
  for (std::size_t index = 0; index < moduli.size(); ++index) {
    // A weight is 1 modulo its own modulus, and 0 modulo the others.
    Wide weight = 0;
    while (weight % moduli[index] != 1) weight += product / moduli[index];
    each += fmt::format(" DO({}, {}, {})", index, moduli[index], fmt::join(limbs_of(weight), ", "));
  }
  const auto [high, middle, low] = limbs_of(product);
  // The margin covers the rounding of a row, and that of reconstruct.cl's quotient.
  const double longest = 0.999 * std::sqrt(static_cast<double>(product) / 2);
  return fmt::format(
      "#define MODULI {}\n#define EACH_MODULUS(DO){}\n#define LONGEST {:a}\n"
      "#define PRODUCT_HIGH {}\n#define PRODUCT_MIDDLE {}\n#define PRODUCT_LOW {}\n",
      moduli.size(), each, longest, high, middle, low);
}

std::size_t group_of(std::size_t wanted, const Device& device) {
  return std::min(wanted, std::bit_floor(device.info().max_group_size));
}

}  // namespace

Workspace::Workspace(const Descriptor& gemm, Device& device)
    : a_planes(device.allocate(moduli.size() * plane_bytes(gemm)[0])),
      b_planes(device.allocate(moduli.size() * plane_bytes(gemm)[1])),
      c_planes(device.allocate(moduli.size() * plane_bytes(gemm)[2])),
      scales(device.allocate((gemm.m + gemm.n) * 3 * sizeof(double))),
      is_trusted(device.allocate(sizeof(int))) {}

Source source_of(const std::string& file, const Descriptor& gemm, Defines defines) {
  Source source = gemm_source("sm90/ozaki/" + file, gemm, std::move(defines));
  source.text.insert(0, constants());
  return source;
}

Launch split(const Descriptor& gemm, Device& device, const Operands& operands,
             const Workspace& workspace, const Buffer& counts) {
  const auto as_uint = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const std::size_t group = group_of(512, device);
  const Kernel& residues = device.compile(source_of("residues.cl", gemm, {{"GROUP_SIZE", group}}));
  const Kernel& verdict = device.compile(
      source_of("verdict.cl", {.precision = gemm.precision}, {{"GROUP_SIZE", group}}));
  return in_sequence(
      {bind_batch(residues, Grid::linear(ceil_div(gemm.m, 8) + ceil_div(gemm.n, 8), group), gemm,
                  operands,
                  {as_uint(pitch(gemm)), workspace.a_planes, workspace.b_planes, workspace.scales}),
       verdict.bind(Grid::linear(1, group), {as_uint(gemm.m), as_uint(gemm.n), as_uint(gemm.k),
                                             workspace.scales, workspace.is_trusted, counts})});
}

Launch reconstruct(const Descriptor& gemm, Device& device, const Operands& operands,
                   const Workspace& workspace) {
  const std::size_t group = group_of(256, device);
  const Defines defines{{"WIDTH", output_alignment(gemm, 2)}, {"READS_C", gemm.beta != 0}};
  return bind_batch(device.compile(source_of("reconstruct.cl", gemm, defines)),
                    Grid::linear(tiles(gemm) * tile_rows * tile_columns / 4 / group, group), gemm,
                    operands, {workspace.c_planes, workspace.scales, workspace.is_trusted});
}

}  // namespace ladder::gemm::ozaki
