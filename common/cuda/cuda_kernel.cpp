#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/cuda/cuda.hpp"
#include "common/errors.hpp"

namespace ladder::cuda {
namespace {

dim3 to_dim3(const std::array<std::size_t, 3>& sizes) {
  if (std::ranges::max(sizes) > INT_MAX) throw DeviceFault("a grid is too large for CUDA");
  return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]),
          static_cast<unsigned>(sizes[2])};
}

class CudaKernel final : public Kernel {
 public:
  CudaKernel(const std::vector<char>& cubin, std::string entry, const Device& device)
      : entry_(std::move(entry)),
        stream_(stream_of(device)),
        can_overlap_(device.info().compute_capability >= 90) {
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading " + entry_);
    library_ = {library, cudaLibraryUnload};
    check(cudaLibraryGetKernel(&kernel_, library, entry_.c_str()), "finding the kernel " + entry_);
    check(cudaFuncGetAttributes(&attributes_, kernel_), "inspecting " + entry_);
  }

  std::size_t max_group_size() const override { return attributes_.maxThreadsPerBlock; }
  std::size_t local_bytes() const override { return attributes_.sharedSizeBytes; }

  Launch bind(const Grid& grid, std::vector<Argument> arguments) const override {
    allow_dynamic_memory(grid.dynamic_local_bytes);
    for (Argument& argument : arguments) {
      if (argument.value.empty()) argument.value = Argument(argument.buffer.as<void>()).value;
    }
    return [this, grid, arguments = std::move(arguments), attributes = launch_attributes(grid),
            action = "launching " + entry_]() mutable {
      std::vector<void*> values;
      values.reserve(arguments.size());
      for (Argument& argument : arguments) values.push_back(argument.value.data());
      const cudaLaunchConfig_t config{.gridDim = to_dim3(grid.groups),
                                      .blockDim = to_dim3(grid.group_size),
                                      .dynamicSmemBytes = grid.dynamic_local_bytes,
                                      .stream = stream_,
                                      .attrs = attributes.data(),
                                      .numAttrs = static_cast<unsigned>(attributes.size())};
      check(cudaLaunchKernelExC(&config, kernel_, values.data()), action);
    };
  }

 private:
  void allow_dynamic_memory(std::size_t bytes) const {
    if (static_cast<int>(bytes) <= attributes_.maxDynamicSharedSizeBytes) return;
    attributes_.maxDynamicSharedSizeBytes = static_cast<int>(bytes);
    check(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               attributes_.maxDynamicSharedSizeBytes),
          "raising the shared memory of " + entry_);
  }

  std::vector<cudaLaunchAttribute> launch_attributes(const Grid& grid) const {
    std::vector<cudaLaunchAttribute> attributes;
    if (grid.cluster_size > 1) {
      attributes.push_back({.id = cudaLaunchAttributeClusterDimension,
                            .val = {.clusterDim = {grid.cluster_size, 1, 1}}});
    }
    if (grid.overlap_previous && can_overlap_) {
      attributes.push_back({.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                            .val = {.programmaticStreamSerializationAllowed = 1}});
    }
    return attributes;
  }

  std::string entry_;
  cudaStream_t stream_;
  bool can_overlap_;
  std::shared_ptr<void> library_;
  cudaKernel_t kernel_ = nullptr;
  mutable cudaFuncAttributes attributes_{};
};

}  // namespace

std::unique_ptr<Kernel> load_kernel(const std::vector<char>& cubin, const std::string& entry,
                                    const Device& device) {
  return std::make_unique<CudaKernel>(cubin, entry, device);
}

}  // namespace ladder::cuda
