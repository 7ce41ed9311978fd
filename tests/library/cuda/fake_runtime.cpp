#include "tests/library/cuda/fake_runtime.hpp"

#include <cuda.h>

#include <cstdint>
#include <cstring>
#include <deque>

using ladder::test::fake;

namespace {

struct Loaded {
  std::string source;
  std::size_t dynamic_bytes = 0;
  int device = fake.device;
};

CUresult encode(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t, void* address,
                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle swizzle,
                CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  *map = {
      {type, start, sizes[0], sizes[1], sizes[2], strides[0], strides[1], box[0], box[1], swizzle}};
  return start % 16 == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

template <class T>
cudaError_t give(T* place, std::type_identity_t<T> value) {
  *place = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaGetDevice(int* device) { return give(device, fake.device); }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  std::strcpy(properties->name, device == 0 ? "NVIDIA H100" : "NVIDIA A100");
  properties->major = device == 0 ? 9 : 8;
  properties->multiProcessorCount = device == 0 ? 132 : 108;
  properties->totalGlobalMem = std::size_t{80} << 30U;
  properties->sharedMemPerBlockOptin = device == 0 ? 232'448 : 166'912;
  properties->maxThreadsPerBlock = 1024;
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char*, void** function, unsigned,
                                             unsigned long long, cudaDriverEntryPointQueryResult*) {
  return give(function, reinterpret_cast<void*>(encode));
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption*, void**,
                                unsigned, cudaLibraryOption*, void**, unsigned) {
  static std::deque<Loaded> all;
  return give(library,
              reinterpret_cast<cudaLibrary_t>(&all.emplace_back(static_cast<const char*>(code))));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char*) {
  return give(kernel, reinterpret_cast<cudaKernel_t>(library));
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  return give(attributes, {});
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute, int bytes,
                                            int) {
  reinterpret_cast<Loaded*>(kernel)->dynamic_bytes = bytes;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** values) {
  const auto& loaded = *static_cast<const Loaded*>(kernel);
  if (config->dynamicSmemBytes > loaded.dynamic_bytes || loaded.device != fake.device)
    return cudaErrorInvalidValue;
  fake.on_launch(loaded.source, *config, values);
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** address, std::size_t, cudaMemPool_t, cudaStream_t) {
  if (fake.pool_memory == nullptr) return cudaErrorMemoryAllocation;
  fake.pool_calls.emplace_back("allocate");
  return give(address, fake.pool_memory);
}

cudaError_t cudaFreeAsync(void*, cudaStream_t) {
  fake.pool_calls.emplace_back("free");
  return cudaSuccess;
}
