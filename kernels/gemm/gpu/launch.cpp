#include "kernels/gemm/gpu/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "common/embedded.hpp"

namespace ladder::gemm {
namespace {

struct BatchArgument {
  std::array<std::uint64_t, 6> origins;
  std::uint64_t bias_offset;
  std::uint32_t count;
  std::uint32_t first;
};

std::uint32_t as_uint(std::size_t value) { return static_cast<std::uint32_t>(value); }

// The epilogue, on the sum of `count` partial products.
Launch reduction(Descriptor gemm, Device& device, const Operands& operands,
                 const Buffer& partial_sums, std::size_t count, Sums sums) {
  constexpr std::size_t most_at_once = 8;  // of the parts that a work-item loads
  const DeviceInfo& info = device.info();
  const bool all_real = sums != Sums::f64 && element_bytes(gemm.precision) > 2;
  const std::size_t width = output_alignment(gemm, all_real ? 4 : 1);
  const std::size_t runs = gemm.m * gemm.n / width;
  const std::size_t group_size = std::min<std::size_t>(256, std::bit_floor(info.max_group_size));
  std::size_t sharers = 1;
  while (info.is_gpu && sharers * most_at_once < count && 8 * sharers < group_size &&
         gemm.batch * runs * sharers < 2 * group_size * info.compute_units) {
    sharers *= 2;
  }

  Grid grid = Grid::linear(ceil_div(runs * sharers, group_size), group_size);
  grid.overlap_previous = count > 0;  // or it would read C while the kernel before it writes there
  gemm.trans_a = gemm.trans_b = false;  // it reads neither, so one build serves all
  const Defines defines{
      {"WIDTH", width},
      {"SHARERS", sharers},
      {"AT_ONCE", std::min(std::bit_ceil(ceil_div(count, sharers)), most_at_once)},
      {"GROUP_SIZE", group_size},
      {"F64_SUMS", sums == Sums::f64},
      {"F64_AT_THE_END", sums == Sums::f64_at_the_end}};
  return bind_batch(device.compile(gemm_source("gpu/split_k.cl", gemm, defines)), grid, gemm,
                    operands, {partial_sums, as_uint(count)});
}

}  // namespace

Obstacle static_obstacle(DeviceInfo device, std::size_t group_size, std::size_t local_values,
                         Precision precision) {
  // CUDA allows more only as dynamic memory, which the portable dialect lacks.
  device.local_memory_bytes = std::min<std::size_t>(device.local_memory_bytes, 48U << 10);
  return group_obstacle(device, group_size, local_values * real_bytes(precision));
}

Source gemm_source(const std::string& file, const Descriptor& gemm, Defines defines) {
  defines.insert({{"TRANS_A", gemm.trans_a},
                  {"TRANS_B", gemm.trans_b},
                  {"BATCHED", !gemm.is_single()},
                  {"RELU", gemm.activation == Activation::relu},
                  {"GELU", gemm.activation == Activation::gelu},
                  {"FLOAT16", gemm.precision == Precision::f16},
                  {"BFLOAT16", gemm.precision == Precision::bf16}});
  const std::size_t name = file.rfind('/') + 1;
  return {.text = embedded_source("kernels/gemm/" + file),
          .entry = file.substr(name, file.rfind('.') - name),
          .precision = gemm.precision,
          .defines = std::move(defines)};
}

std::vector<Argument> dense_arguments(const Descriptor& gemm, const Operands& operands) {
  return {as_uint(gemm.m),
          as_uint(gemm.n),
          as_uint(gemm.k),
          Argument::real(gemm.alpha, gemm.precision),
          Argument::real(gemm.beta, gemm.precision),
          operands.inputs[0],
          operands.inputs[1],
          gemm.bias ? operands.inputs[2] : Buffer{},
          operands.output};
}

std::vector<Argument> gemm_arguments(const Descriptor& gemm, const Operands& operands,
                                     const std::vector<Argument>& more, std::size_t first_matrix) {
  const Layout a = gemm.a();
  const Layout b = gemm.b();
  const Layout c = gemm.c();
  const BatchArgument batch{
      {a.offset, a.batch_stride, b.offset, b.batch_stride, c.offset, c.batch_stride},
      gemm.bias_offset,
      as_uint(gemm.batch),
      as_uint(first_matrix)};
  std::vector<Argument> all = dense_arguments(gemm, operands);
  all.insert(all.end(), {as_uint(a.stride), as_uint(b.stride), as_uint(c.stride), batch});
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

Launch bind_batch(const Kernel& kernel, Grid grid, const Descriptor& gemm, const Operands& operands,
                  const std::vector<Argument>& more) {
  std::vector<Launch> launches;
  for (std::size_t first = 0; first < gemm.batch; first += Grid::max_height) {
    grid.groups[2] = std::min(Grid::max_height, gemm.batch - first);
    launches.push_back(kernel.bind(grid, gemm_arguments(gemm, operands, more, first)));
  }
  return in_sequence(std::move(launches));
}

std::size_t output_alignment(const Descriptor& gemm, std::size_t most) {
  return std::gcd(gemm.c().alignment(most), gemm.bias ? gemm.bias_offset : 0);
}

Launch with_split_k(const Descriptor& gemm, Device& device, const Operands& operands,
                    std::size_t k_splits, Sums sums, const Multiply& multiply) {
  if (k_splits <= 1) return multiply(gemm, operands);
  Descriptor bare = gemm;
  bare.alpha = 1;
  bare.beta = 0;
  bare.bias = false;
  bare.activation = Activation::none;
  bare.c_storage = {.batch_stride = k_splits * gemm.m * gemm.n};
  const std::size_t sum_bytes = real_bytes(sums == Sums::f64 ? Precision::f64 : gemm.precision);
  const Buffer partial_sums = device.allocate(k_splits * gemm.results() * sum_bytes);
  return in_sequence({multiply(bare, {operands.inputs, partial_sums}),
                      reduction(gemm, device, operands, partial_sums, k_splits, sums)});
}

// A sum of no parts leaves only the epilogue.
Launch activation_pass(const Descriptor& gemm, Device& device, const Operands& operands) {
  Descriptor pass = gemm;
  pass.beta = 1;
  pass.bias = false;
  return reduction(pass, device, operands, {}, 0, Sums::real);
}

Launch with_epilogue_passes(const Descriptor& gemm, Device& device, const Operands& operands,
                            const Multiply& multiply) {
  std::vector<Launch> launches;
  Descriptor step = gemm;
  step.activation = Activation::none;
  if (gemm.bias) {
    launches.push_back(reduction(step, device, operands, {}, 0, Sums::real));
    step.bias = false;
    step.beta = 1;
  }
  launches.push_back(multiply(step, operands));
  if (gemm.activation != Activation::none)
    launches.push_back(activation_pass(gemm, device, operands));
  return in_sequence(std::move(launches));
}

std::string split_k_text(std::size_t k_splits) {
  return k_splits > 1 ? ", split-K " + std::to_string(k_splits) : "";
}

}  // namespace ladder::gemm
