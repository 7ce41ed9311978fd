// The host's side of both libraries' CUDA calls, on a fake runtime.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cstring>
#include <deque>
#include <ranges>
#include <set>

#include "common/cuda/cuda.hpp"
#include "common/embedded.hpp"
#include "kernels/stored_plans.hpp"
#include "tests/library/cuda/fake_runtime.hpp"
#include "tests/library/request.hpp"
#include "tests/support/program.hpp"

namespace ladder {
namespace {

using gemm::Descriptor;
using test::fake;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Nothing reads them, so any addresses will do.
template <class T = void>
T* address(std::uintptr_t gibibytes) {
  return std::bit_cast<T*>(gibibytes << 30U);
}
Buffer buffer_at(void* start) {
  return {{start, [](void*) {}}};
}
void* const workspace = address(100);
const auto stream = address<CUstream_st>(1);

// Notes what bench would launch, with its buffers side by side in the workspace.
class Witness final : public Device {
 public:
  using Device::Device;

  struct Seen {
    std::string source;
    Grid grid;
    std::vector<Argument> arguments;
  };
  std::deque<Seen> launches;

  std::size_t available_bytes() const override { return SIZE_MAX; }
  Buffer allocate_counter(std::size_t) override { return {}; }
  TensorMap encode(const TensorLayout& layout) const override {
    return cuda::encode_tensor_map(layout, layout.buffer.as<void>());
  }

 private:
  struct Watched : Kernel {
    Watched(Witness& witness, std::string source) : witness(witness), source(std::move(source)) {}
    std::size_t max_group_size() const override { return 0; }
    std::size_t local_bytes() const override { return 0; }
    Launch bind(const Grid& grid, std::vector<Argument> arguments) const override {
      return [=, this] { witness.launches.emplace_back(source, grid, arguments); };
    }
    Witness& witness;
    std::string source;
  };

  std::shared_ptr<void> allocate_handle(std::size_t bytes) override {
    return buffer_at(std::exchange(next_, next_ + round_up(bytes, 256))).handle;
  }
  std::unique_ptr<Kernel> build(const Source& source) override {
    return std::make_unique<Watched>(*this,
                                     source.text_after(embedded_source("common/cuda/prelude.cuh")));
  }
  void upload(const Buffer&, std::span<const std::byte>) override {}
  void download(std::span<std::byte>, const Buffer&) override {}
  void fill(const Buffer&, std::byte) override {}
  void finish() override {}
  HostArray allocate_pinned(std::size_t) override { return {}; }
  Wait start_upload(const Buffer&, std::size_t, std::span<const std::byte>) override { return {}; }
  Wait start_download(std::span<std::byte>, const Buffer&, std::size_t) override { return {}; }
  double time_launch(const Launch&, Cache, const Launch&) override { return 0; }

  std::byte* next_ = static_cast<std::byte*>(workspace);
};

class FakeGpu : public testing::Test {
 protected:
  void SetUp() override {
    setenv("KERNEL_LADDER_CACHE", test::scratch_path("cache").c_str(), 1);
    fake = {};
  }

  // The next call must launch the same kernels on the same grids, with the same bytes.
  void expect_launches(const gemm::Plan& plan, Descriptor gemm) {
    gemm.a_storage.stride = gemm.a().stride;  // a request always gives these
    gemm.b_storage.stride = gemm.b().stride;
    witness = std::make_unique<Witness>(cuda::describe(fake.device));
    prepare_plan(plan, gemm, *witness, operands).launch();
    fake.on_launch = [this](const std::string& source, const auto& config, void** values) {
      ASSERT_FALSE(witness->launches.empty());
      const auto [expected, grid, arguments] = witness->launches.front();
      witness->launches.pop_front();
      ASSERT_TRUE(source == expected);
      EXPECT_THAT(grid.groups, ElementsAre(config.gridDim.x, config.gridDim.y, config.gridDim.z));
      EXPECT_EQ(config.stream, stream);
      for (const auto& [index, given] : std::views::enumerate(arguments)) {
        const auto bytes =
            given.value.empty() ? Argument(given.buffer.as<void>()).value : given.value;
        EXPECT_EQ(std::memcmp(values[index], bytes.data(), bytes.size()), 0)
            << "argument " << index;
      }
    };
  }

  static gemm::Plans plans_for(const Descriptor& gemm, gemm::Math math = gemm::Math::split) {
    return candidates(gemm, cuda::describe(fake.device), math);
  }

  Operands operands{{buffer_at(address(10)), buffer_at(address(20)), buffer_at(address(30))},
                    buffer_at(address(40))};
  std::unique_ptr<Witness> witness;
};

TEST_F(FakeGpu, ACallLaunchesWhatBenchsRowDoes) {
  std::mt19937 random(1);
  std::set<std::string> kernels;
  for (int trial = 0; trial < 150; ++trial) {
    Descriptor gemm = test::random_descriptor(random, std::size_t{16} << 2 * (trial % 5));
    if (trial % 2 == 0) gemm = test::with_random_layout(gemm, random);
    if (trial == 14) gemm = {.m = 4000, .n = 4001, .k = 4002, .alpha = 3, .beta = 2};
    if (trial % 7 == 0) gemm.precision = Precision::f64;
    if (trial % 11 == 0) gemm = {.m = 1, .n = gemm.n, .k = gemm.k};
    for (std::size_t* offset : {&gemm.a_storage.offset, &gemm.b_storage.offset,
                                &gemm.c_storage.offset, &gemm.bias_offset})
      *offset = offset == &gemm.bias_offset && !gemm.bias ? 0 : *offset % 4;
    fake.device = trial % 13 == 0 ? 1 : 0;
    const bool splits = trial % 3 != 0;
    const gemm::Plan plan = plans_for(gemm, splits ? gemm::Math::split : gemm::Math::fma)[0];
    SCOPED_TRACE(label_of(plan));
    kernels.insert(label_of(plan).substr(0, 4));

    for (int call = 0; call < 2; ++call) {  // the second is warm, and has other operands
      expect_launches(plan, gemm);
      const auto request =
          test::request_for(gemm, operands, splits ? KERNEL_LADDER_SPLIT : KERNEL_LADDER_IEEE);
      ASSERT_EQ(kernel_ladder_cuda_gemm(&request, stream, workspace, SIZE_MAX), KERNEL_LADDER_OK)
          << kernel_ladder_last_error();
      EXPECT_TRUE(witness->launches.empty());
      std::swap(operands.inputs[trial % 3], operands.output);
      gemm.alpha *= gemm.alpha;
      gemm.beta *= 2;
    }
  }
  EXPECT_THAT(kernels, testing::IsSupersetOf(
                           {"wgmm", "fuse", "dmma", "pipe", "skin", "smal", "tile", "ozak"}));
}

TEST_F(FakeGpu, EveryGemmHasAPlanThatNeedsNoWorkspace) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    Descriptor gemm = test::random_descriptor(random, std::size_t{4} << 3 * (trial % 4));
    if (trial % 3 == 0) gemm.k = 500'000;
    if (trial % 7 == 0) gemm = test::with_random_layout({.m = gemm.m, .n = 1, .k = gemm.k}, random);
    const auto request = test::request_for(gemm, operands, trial / 4 % 2);
    EXPECT_EQ(kernel_ladder_cuda_gemm(&request, stream, nullptr, 0), KERNEL_LADDER_OK)
        << testing::PrintToString(gemm::Gemm(gemm).shape) << kernel_ladder_last_error();
    EXPECT_THAT(kernel_ladder_last_plan(), testing::Not(testing::ContainsRegex("wgmma|split-K")));
  }
}

TEST_F(FakeGpu, TheWorkspaceIsTheCallersOrThePoolsOrNone) {
  const Descriptor gemm{.m = 4096, .n = 4096, .k = 4096};
  auto request = test::request_for(gemm, operands);
  const auto plan_with = [&](void* room, std::size_t bytes) -> std::string {
    EXPECT_EQ(kernel_ladder_cuda_gemm(&request, stream, room, bytes), KERNEL_LADDER_OK);
    return kernel_ladder_last_plan();
  };
  std::size_t bytes = 0;
  ASSERT_EQ(kernel_ladder_cuda_prepare(&request, &bytes), KERNEL_LADDER_OK);
  EXPECT_THAT(plan_with(workspace, bytes), StartsWith("wgmma"));
  EXPECT_THAT(plan_with(workspace, bytes - 1), StartsWith("fused"));
  EXPECT_EQ(kernel_ladder_cuda_gemm(&request, stream, nullptr, bytes), KERNEL_LADDER_BAD_REQUEST);

  request.flags = KERNEL_LADDER_MAY_ALLOCATE;
  EXPECT_THAT(plan_with(nullptr, 0), StartsWith("fused"));
  fake.pool_memory = workspace;
  expect_launches(plans_for(gemm)[0], gemm);
  EXPECT_THAT(plan_with(address(200), 256), StartsWith("wgmma"));
  EXPECT_THAT(fake.pool_calls, ElementsAre("allocate", "free"));
}

TEST_F(FakeGpu, AKernelOnDiskIsNotCompiledAgain) {
  const auto request = test::request_for({.m = 77, .n = 78, .k = 79}, operands);
  const auto compiles = [&] {
    const int before = fake_compilations;
    kernel_ladder_cuda_gemm(&request, stream, nullptr, 0);
    _exit(fake_compilations - before);
  };
  EXPECT_EXIT(compiles(), testing::ExitedWithCode(1), "");
  EXPECT_EXIT(compiles(), testing::ExitedWithCode(0), "");
  fake.device = 1;
  EXPECT_EXIT(compiles(), testing::ExitedWithCode(1), "");
}

TEST_F(FakeGpu, RunsAStoredPlan) {
  const Descriptor gemm{.m = 197, .n = 768, .k = 768, .trans_b = true, .a_storage = {1024}};
  const std::string last = label_of(plans_for(gemm).back());
  const std::string file =
      test::write_scratch("plans.tsv", std::string(plans_heading) +
                                           "\nGemm.NT.lda/cuda/split/f32/197x768x768 lda=1024\t"
                                           "NVIDIA H100, 132 units\t" +
                                           last);
  const auto request = test::request_for(gemm, operands);
  for (const char* path : {file.c_str(), static_cast<const char*>(nullptr)}) {
    ASSERT_EQ(kernel_ladder_use_plans(path), KERNEL_LADDER_OK);
    kernel_ladder_cuda_gemm(&request, stream, workspace, SIZE_MAX);
    EXPECT_EQ(kernel_ladder_last_plan() == last, path != nullptr);
  }
}

TEST_F(FakeGpu, DeclinesWhereCublasIsFasterOrNothingIsKnown) {
  const auto declines = [&](const Descriptor& gemm, int math) {
    auto request = test::request_for(gemm, operands, math);
    request.flags = KERNEL_LADDER_ONLY_IF_FASTER;
    return kernel_ladder_cuda_gemm(&request, stream, nullptr, 0) == KERNEL_LADDER_DECLINED;
  };
  EXPECT_FALSE(declines({2048, 2048, 2048}, KERNEL_LADDER_SPLIT));
  EXPECT_TRUE(declines({2048, 2048, 2048}, KERNEL_LADDER_IEEE));
  EXPECT_FALSE(declines({256, 256, 256}, KERNEL_LADDER_IEEE));
  const auto doubles = [](std::size_t side) {
    return Descriptor{.m = side, .n = side, .k = side, .precision = Precision::f64};
  };
  EXPECT_FALSE(declines(doubles(256), KERNEL_LADDER_IEEE));
  EXPECT_TRUE(declines(doubles(2048), KERNEL_LADDER_SPLIT));
  EXPECT_TRUE(declines(doubles(4096), KERNEL_LADDER_IEEE));
  EXPECT_FALSE(declines(doubles(4096), KERNEL_LADDER_SPLIT));
  fake.device = 1;
  EXPECT_TRUE(declines({2048, 2048, 2048}, KERNEL_LADDER_SPLIT));
}

}  // namespace
}  // namespace ladder

// What the preload asks of cuBLAS. cuBLASLt's descriptors are the real ones, which need no GPU.
struct cublasContext {
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
};
constexpr cublasStatus_t forwarded = CUBLAS_STATUS_LICENSE_ERROR;

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  *stream = ladder::stream;
  return handle != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  *mode = handle->math;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  *mode = handle->pointers;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t, int*) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                                         int, int, const float*, const float*, int, long long,
                                         const float*, int, long long, const float*, float*, int,
                                         long long, int) {
  return forwarded;
}
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t, const void*, const void*,
                              cublasLtMatrixLayout_t, const void*, cublasLtMatrixLayout_t,
                              const void*, const void*, cublasLtMatrixLayout_t, void*,
                              cublasLtMatrixLayout_t, const cublasLtMatmulAlgo_t*, void*, size_t,
                              cudaStream_t) {
  return forwarded;
}

namespace ladder {
namespace {

struct FakeCublas : FakeGpu {
  template <class Function>
  static Function preloaded(const char* name) {
    setenv("KERNEL_LADDER_RECORD", test::scratch_path("record.csv").c_str(), 1);
    return reinterpret_cast<Function>(dlsym(dlopen(PRELOAD_PATH, RTLD_NOW), name));
  }

  // A column-major call's first matrix is our second.
  float* first = operands.inputs[1].as<float>();
  float* second = operands.inputs[0].as<float>();
  float* result = operands.output.as<float>();
  float alpha = 2;
  float beta = 0.5;
};

TEST_F(FakeCublas, ABatchIsServedUnlessItsHandleOrArgumentsSayOtherwise) {
  cublasContext context;
  const auto call = [&](cublasHandle_t handle, int m = 200, int ldc = 208) {
    return preloaded<decltype(&cublasSgemmStridedBatched)>("cublasSgemmStridedBatched")(
        handle, CUBLAS_OP_T, CUBLAS_OP_N, m, 136, 72, &alpha, first, 80, 0, second, 76, 20'000,
        &beta, result, ldc, 30'000, 3);
  };
  const Descriptor gemm{136, 200, 72,           false,   true,         2, 0.5, false,
                        {},  3,   {76, 20'000}, {80, 0}, {208, 30'000}};
  expect_launches(plans_for(gemm)[0], gemm);
  EXPECT_EQ(call(&context), CUBLAS_STATUS_SUCCESS);
  EXPECT_TRUE(witness->launches.empty());

  EXPECT_EQ(call(nullptr), forwarded);
  EXPECT_EQ(call(&context, 0), forwarded);
  EXPECT_EQ(call(&context, -1), forwarded);
  EXPECT_EQ(call(&context, 200, 199), forwarded);
  for (cublasContext other : {cublasContext{CUBLAS_PEDANTIC_MATH},
                              {CUBLAS_TF32_TENSOR_OP_MATH},
                              {.pointers = CUBLAS_POINTER_MODE_DEVICE}})
    EXPECT_EQ(call(&other), forwarded);

  const std::string record = test::read_file(test::scratch_path("record.csv"));
  for (const std::string cells : {"f32,0,none,2,0.5,76,80,208,20000,0,30000,cuda,1",
                                  "f32,0,none,2,0.5,76,80,208,20000,0,30000,cuda,0",
                                  "tf32,0,none,2,0.5,76,80,208,20000,0,30000,cuda,0",
                                  "f32,0,none,,,76,80,208,20000,0,30000,cuda,0"})
    EXPECT_THAT(record, HasSubstr("\n136,200,72,3,0,1," + cells));
}

TEST_F(FakeCublas, AMatmulIsServedUnlessItsDescriptorSaysMore) {
  const auto layout = [](int rows, int columns) {
    cublasLtMatrixLayoutOpaque_t made{};
    cublasLtMatrixLayoutInit(&made, CUDA_R_32F, rows, columns, rows);
    return made;
  };
  auto of_first = layout(768, 3072);
  auto of_second = layout(768, 6304);
  auto of_result = layout(3072, 6304);
  float* c = result;
  void* bias_address = nullptr;
  const auto call = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    cublasLtMatmulDescOpaque_t product{};
    cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    const auto set = [&]<class T>(cublasLtMatmulDescAttributes_t which, T to) {
      EXPECT_EQ(cublasLtMatmulDescSetAttribute(&product, which, static_cast<void*>(&to), sizeof(T)),
                0);
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias_address);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(attribute, value);
    return preloaded<decltype(&cublasLtMatmul)>("cublasLtMatmul")(
        address<cublasLtContext>(2), &product, &alpha, first, &of_first, second, &of_second, &beta,
        c, &of_result, result, &of_result, nullptr, workspace, 1U << 30, stream);
  };
  for (const auto& [epilogue, bias, activation] :
       {std::tuple{CUBLASLT_EPILOGUE_DEFAULT, false, gemm::Activation::none},
        {CUBLASLT_EPILOGUE_BIAS, true, gemm::Activation::none},
        {CUBLASLT_EPILOGUE_RELU, false, gemm::Activation::relu},
        {CUBLASLT_EPILOGUE_GELU_BIAS, true, gemm::Activation::gelu}}) {
    const Descriptor gemm{6304, 3072, 768, false, true, 2, 0.5, bias, activation};
    bias_address = bias ? operands.inputs[2].as<void>() : nullptr;
    expect_launches(plans_for(gemm)[0], gemm);
    EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue), CUBLAS_STATUS_SUCCESS);
    EXPECT_TRUE(witness->launches.empty());
  }

  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_AUX_BIAS), forwarded);
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLAS_COMPUTE_32F_PEDANTIC), forwarded);
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE), forwarded);
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, std::int64_t{8}), forwarded);
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, first), forwarded);
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N), forwarded);
  c = first;
  EXPECT_EQ(call(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T), forwarded);
}

}  // namespace
}  // namespace ladder
