// With no GPU, CUDA kernels cannot run, but they can be compiled.
#include <gmock/gmock.h>

#include "common/cuda/cuda.hpp"
#include "kernels/operation.hpp"
#include "kernels/variant.hpp"

namespace ladder {
namespace {

// Compiles for a GPU that is not there, and does nothing else.
class CompileOnlyDevice final : public Device {
 public:
  explicit CompileOnlyDevice(int compute_capability)
      : Device({.backend = Backend::cuda,
                .is_gpu = true,
                .compute_capability = compute_capability,
                .compute_units = 40,
                .memory_bytes = 1ULL << 34,
                .max_buffer_bytes = 1ULL << 34,
                .cache_bytes = 4U << 20,
                .local_memory_bytes = 64U << 10,
                .max_group_size = 1024}) {}

  std::size_t available_bytes() const override { return info().memory_bytes; }
  void upload(const Buffer&, std::span<const std::byte>) override {}
  void download(std::span<std::byte>, const Buffer&) override {}
  void fill(const Buffer&, std::byte) override {}
  void finish() override {}
  HostArray allocate_pinned(std::size_t bytes) override { return HostArray(bytes); }
  Wait start_upload(const Buffer&, std::size_t, std::span<const std::byte>) override { return {}; }
  Wait start_download(std::span<std::byte>, const Buffer&, std::size_t) override { return {}; }
  double time(const Launch&, Cache) override { return 0; }

 private:
  struct Unloaded : Kernel {
    std::size_t max_group_size() const override { return 1024; }
    Launch bind(const Grid&, std::vector<Argument>) const override {
      return [] {};
    }
  };

  std::shared_ptr<void> allocate_handle(std::size_t) override { return std::make_shared<int>(); }
  std::unique_ptr<Kernel> build(const Source& source) override {
    const std::vector<char> cubin = cuda::compile_to_cubin(source, info().compute_capability);
    EXPECT_THAT(std::string(cubin.begin(), cubin.end()),
                testing::HasSubstr(".text." + source.entry));
    return std::make_unique<Unloaded>();
  }
};

TEST(Nvrtc, CompilesEveryPortableRungForTheOldestGpu) {
  CompileOnlyDevice device(75);
  const Request request{.shapes = {{301, 202, 1000}, {2, 300, 9000}, {301, 202}, {5000, 3}, {1001}},
                        .precisions = {Precision::f32, Precision::f64}};
  for (const Operation& operation : operations()) {
    for (const auto& problem : operation.problems(request)) {
      const Footprint footprint = problem->footprint();
      Operands operands{.output = device.allocate(footprint.output_bytes)};
      for (const std::size_t bytes : footprint.input_bytes)
        operands.inputs.push_back(device.allocate(bytes));
      for (const Variant* variant : ladder_of(*problem, Backend::cuda)) {
        if (variant->backends == std::vector{Backend::cuda} ||
            find_obstacle(*variant, *problem, device.info()))
          continue;
        EXPECT_NO_THROW(variant->prepare(*problem, device, operands))
            << problem->title << '/' << variant->name;
      }
    }
  }
  EXPECT_GT(device.compile_seconds(), 0);
}

}  // namespace
}  // namespace ladder
