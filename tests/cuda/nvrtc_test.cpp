// What can be had of CUDA with no GPU: kernels cannot run, but they can be compiled.
#include <gmock/gmock.h>

#include "kernels/cuda/cublas.hpp"
#include "kernels/operation.hpp"
#include "kernels/variant.hpp"
#include "tests/cuda/compile_only_device.hpp"

namespace ladder {
namespace {

TEST(Nvrtc, CompilesEveryPortableRungForTheOldestGpu) {
  test::CompileOnlyDevice device({.backend = Backend::cuda,
                                  .is_gpu = true,
                                  .compute_capability = 75,
                                  .compute_units = 40,
                                  .memory_bytes = 1ULL << 34,
                                  .max_buffer_bytes = 1ULL << 34,
                                  .cache_bytes = 4U << 20,
                                  .local_memory_bytes = 64U << 10,
                                  .max_group_size = 1024});
  const Request request{
      .shapes = {{301, 202, 1000}, {2, 300, 9000}, {301, 202, 9}, {301, 202}, {5000, 3}, {1001}},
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

TEST(Nvrtc, KnowsWhichGpusItCannotServe) {
  EXPECT_TRUE(cuda::can_compile_for(90));
  EXPECT_FALSE(cuda::can_compile_for(35));
  EXPECT_FALSE(cuda::can_compile_for(990));
}

TEST(Cublas, AnEnvironmentThatOverridesItsPrecisionIsAnnounced) {
  setenv("NVIDIA_TF32_OVERRIDE", "0", 1);
  EXPECT_THAT(describe_cublas({})["warning_cublas_precision"], testing::HasSubstr("TF32_OVERRIDE"));
  unsetenv("NVIDIA_TF32_OVERRIDE");
  EXPECT_FALSE(describe_cublas({}).contains("warning_cublas_precision"));
}

}  // namespace
}  // namespace ladder
