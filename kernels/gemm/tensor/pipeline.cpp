#include "kernels/gemm/tensor/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"

namespace ladder::gemm {

Pipeline::Pipeline(const Gemm& gemm, Device& device, const Operands& operands, std::size_t slices)
    : gemm_(gemm), device_(device), operands_(operands), slices_(slices) {
  if (slices > 1) slice_sums_ = device.allocate(slices * gemm.m * gemm.n * sizeof(float));
  if (gemm.precision == Precision::f32) {
    fallback_count_ = device.allocate(sizeof(std::uint64_t));
    device.fill(fallback_count_, std::byte{0});
  }
}

Source Pipeline::source(std::string_view path, std::string entry, Defines defines) const {
  const auto aligned = [&](std::size_t stride) {
    return stride * element_bytes(gemm_.precision) % 16 == 0;
  };
  defines.insert({{"FLOAT32", gemm_.precision == Precision::f32},
                  {"FLOAT16", gemm_.precision == Precision::f16},
                  {"BFLOAT16", gemm_.precision == Precision::bf16},
                  {"A_ALONG_K", !gemm_.trans_a},
                  {"B_ALONG_K", gemm_.trans_b},
                  {"A_ALIGNED", aligned(gemm_.a_stride())},
                  {"B_ALIGNED", aligned(gemm_.b_stride())},
                  {"HAS_BETA", gemm_.beta != 0},
                  {"HAS_BIAS", gemm_.bias},
                  {"SLICED", slices_ > 1}});
  return {.text = embedded_source(path), .entry = std::move(entry), .defines = std::move(defines)};
}

void Pipeline::add(const Source& source, const Grid& grid, std::vector<Argument> arguments) {
  launches_.push_back(device_.compile(source).bind(grid, std::move(arguments)));
}

void Pipeline::add_product(const Kernel& kernel, Grid grid, std::vector<Argument> arguments) {
  arguments.insert(arguments.end(),
                   {operands_.inputs[0], operands_.inputs[1], as_int(gemm_.k), fallback_count_});
  grid.overlap_previous = !launches_.empty();
  launches_.push_back(
      kernel.bind(grid, with_output(arguments, slices_ > 1 ? slice_sums_ : operands_.output)));
  if (slices_ > 1) add_reduction();
}

std::vector<Argument> Pipeline::with_output(std::vector<Argument> arguments,
                                            const Buffer& c) const {
  arguments.insert(
      arguments.end(),
      {c, gemm_.bias ? operands_.inputs[2] : Buffer{}, as_int(gemm_.m), as_int(gemm_.n),
       static_cast<float>(gemm_.alpha), static_cast<float>(gemm_.beta)});
  return arguments;
}

void Pipeline::add_reduction() {
  constexpr std::size_t threads = 256;
  const std::size_t ways = std::min<std::size_t>(32, std::bit_ceil(ceil_div(slices_, 8)));
  Grid grid = Grid::linear(ceil_div(gemm_.m * gemm_.n, threads / ways), threads);
  grid.overlap_previous = true;
  add(source("kernels/gemm/tensor/reduce.cl", "reduce",
             {{"THREADS", threads}, {"WAYS", ways}, {"SLICED", false}}),
      grid, with_output({slice_sums_, as_int(slices_)}, operands_.output));
}

Prepared Pipeline::finish(std::string configuration) {
  Prepared prepared{.launch = in_sequence(std::move(launches_)),
                    .configuration = std::move(configuration)};
  if (!fallback_count_.handle) return prepared;
  // The count only ever grows, which spares each launch from clearing it.
  prepared.counters = [&device = device_, count = fallback_count_, launch = prepared.launch,
                       products = gemm_.flops() / 2] {
    device.fill(count, std::byte{0});
    launch();
    std::uint64_t fallen_back = 0;
    device.download(std::as_writable_bytes(std::span(&fallen_back, 1)), count);
    return Counters{{"fallback", static_cast<double>(fallen_back) / products}};
  };
  return prepared;
}

}  // namespace ladder::gemm
