// Both libraries on a real GPU, beside a runtime and a cuBLAS of this program's own.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <future>
#include <ranges>
#include <thread>

#include "common/cuda/cuda.hpp"
#include "tests/library/request.hpp"
#include "tests/support/program.hpp"

namespace ladder {
namespace {

using gemm::Descriptor;

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    device = test::device_of(Backend::cuda);
    if (device == nullptr) GTEST_SKIP() << "no CUDA device";
    stream = cuda::stream_of(*device);
  }

  // Small integers, whose sums are exact in any order.
  Buffer integers(std::size_t count, int seed) {
    const Buffer buffer = device->allocate(count * sizeof(float));
    device->upload(buffer, random_integers(Precision::f32, count, -3, 3, seed).as());
    return buffer;
  }

  std::vector<float> values_of(const Buffer& buffer) {
    std::vector<float> values(buffer.bytes / sizeof(float));
    device->download(std::as_writable_bytes(std::span(values)), buffer);
    return values;
  }

  Device* device = nullptr;
  cudaStream_t stream = nullptr;
};

struct AnyGemm : OnGpu, testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Seed, AnyGemm, testing::Range(0, 12));

TEST_P(AnyGemm, IsRightWithAWorkspaceWithThePoolsAndWithNone) {
  std::mt19937 random(GetParam());
  Descriptor gemm = test::random_descriptor(random, GetParam() % 3 == 0 ? 200 : 1500);
  if (GetParam() % 2 == 0) gemm = test::with_random_layout(gemm, random);
  if (GetParam() % 6 == 5) gemm.precision = Precision::f64;

  Buffer workspace;
  test::expect_right(gemm, *device, [&](const kernel_ladder_gemm& request) {
    std::size_t bytes = 0;
    kernel_ladder_cuda_prepare(&request, &bytes);
    workspace = device->allocate(bytes);
    device->fill(workspace, std::byte{0xFF});
    return kernel_ladder_cuda_gemm(&request, stream, workspace.as<void>(), bytes);
  });
  for (const unsigned flags : {unsigned{KERNEL_LADDER_MAY_ALLOCATE}, 0U}) {
    test::expect_right(gemm, *device, [&](kernel_ladder_gemm request) {
      request.flags = flags;
      return kernel_ladder_cuda_gemm(&request, stream, nullptr, 0);
    });
  }
}

TEST_F(OnGpu, ACallMayBeAThreadsFirstUseOfCuda) {
  test::expect_right({.m = 256, .n = 1024, .k = 512}, *device, [&](kernel_ladder_gemm request) {
    request.math = KERNEL_LADDER_SPLIT;
    const auto call = [&] { return kernel_ladder_cuda_gemm(&request, stream, nullptr, 0); };
    return std::async(std::launch::async, call).get();
  });
}

// One product, whose best plan needs a workspace.
struct Queued : OnGpu {
  static constexpr std::size_t side = 2048;

  void SetUp() override {
    OnGpu::SetUp();
    if (!IsSkipped()) a = integers(side * side, 1);
  }

  void multiply(const Buffer& c, cudaStream_t on, double alpha = 1) const {
    auto gemm = kernel_ladder_product(KERNEL_LADDER_F32, side, side, side, a.as<void>(),
                                      a.as<void>(), c.as<void>());
    gemm.alpha = alpha;
    gemm.math = KERNEL_LADDER_SPLIT;
    gemm.flags = KERNEL_LADDER_MAY_ALLOCATE;
    EXPECT_EQ(kernel_ladder_cuda_gemm(&gemm, on, nullptr, 0), KERNEL_LADDER_OK)
        << kernel_ladder_last_error();
  }

  bool holds_product(const Buffer& c, double alpha = 1) {
    const Buffer expected = integers(side * side, 2);
    multiply(expected, stream, alpha);
    return values_of(c) == values_of(expected);
  }

  Buffer a;
};

TEST_F(Queued, AFirstCallCanBeCapturedInAGraph) {
  const Buffer c = integers(side * side, 3);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cuda::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "capturing");
  multiply(c, stream);
  cuda::check(cudaStreamEndCapture(stream, &graph), "capturing");
  cuda::check(cudaGraphInstantiate(&executable, graph), "instantiating");
  for (const int seed : {4, 5}) {
    device->upload(a, random_integers(Precision::f32, side * side, -3, 3, seed).as());
    cuda::check(cudaGraphLaunch(executable, stream), "launching");
    EXPECT_TRUE(holds_product(c));
  }
}

TEST_F(Queued, ThreadsEachHaveTheirOwnResult) {
  std::vector<Buffer> results(6);
  for (Buffer& c : results) c = integers(side * side, 3);
  {
    std::vector<std::jthread> threads;
    for (const auto& [index, c] : std::views::enumerate(results)) {
      threads.emplace_back([&, alpha = static_cast<double>(index + 1)] {
        for (int call = 0; call < 20; ++call) multiply(c, cudaStreamPerThread, alpha);
        EXPECT_EQ(cudaStreamSynchronize(cudaStreamPerThread), cudaSuccess);
      });
    }
  }
  for (const auto& [index, c] : std::views::enumerate(results))
    EXPECT_TRUE(holds_product(c, static_cast<double>(index + 1)));
}

TEST_F(Queued, ACallReturnsWhileItsStreamIsHeldUp) {
  const Buffer c = integers(side * side, 3);
  multiply(c, stream);
  std::promise<void> returned;
  std::future<void> gate = returned.get_future();
  const auto hold = [](void* future) {
    EXPECT_EQ(static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(10)),
              std::future_status::ready);
  };
  cuda::check(cudaLaunchHostFunc(stream, hold, &gate), "holding the stream");
  multiply(c, stream, 2);
  returned.set_value();
  EXPECT_TRUE(holds_product(c, 2));
}

// Each call goes once to cuBLAS and once to the preload's function of the same name.
struct Preloaded : OnGpu {
  static constexpr int m = 200, n = 136, k = 72, batch = 3, ld = 208, matrix = ld * ld;

  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) return;
    if (!device->info().name.contains("H100") && !device->info().name.contains("H200"))
      GTEST_SKIP() << "the preload forwards everything on this GPU";
    setenv("KERNEL_LADDER_RECORD", record.c_str(), 1);
    preload = dlopen(PRELOAD_PATH, RTLD_NOW);
    ASSERT_NE(preload, nullptr);
    cublasCreate(&handle);
    cublasSetStream(handle, stream);
    inputs = integers(3 * batch * matrix, 1);
    a = inputs.as<float>() + 1;
    b = inputs.as<float>() + batch * matrix;
  }

  // `call(function, c)` makes it. Returns whether the preload served it.
  template <class Function>
  bool expect_same(Function vendor, const char* name, auto call, float tolerance = 0) {
    std::filesystem::remove(record);
    const Buffer theirs = integers(batch * matrix, 2);
    const Buffer ours = integers(batch * matrix, 2);
    EXPECT_EQ(call(reinterpret_cast<Function>(dlsym(preload, name)), ours.as<float>()),
              call(vendor, theirs.as<float>()));
    EXPECT_THAT(values_of(ours),
                testing::Pointwise(testing::FloatNear(tolerance), values_of(theirs)));
    return test::read_file(record).contains("cuda,1");
  }

  bool sgemm(cublasOperation_t form_a, cublasOperation_t form_b, int depth, int lda,
             const float* alpha, const float* beta) {
    return expect_same(&cublasSgemm_v2, "cublasSgemm_v2", [&](auto gemm, float* c) {
      return gemm(handle, form_a, form_b, m, n, depth, alpha, a, lda, b, ld, beta, c, ld);
    });
  }

  bool matmul(cublasLtEpilogue_t epilogue, cublasLtOrder_t order, float tolerance = 0) {
    const auto layout = [&](int rows, int columns) {
      cublasLtMatrixLayoutOpaque_t made{};
      cublasLtMatrixLayoutInit(&made, CUDA_R_32F, rows, columns, ld);
      cublasLtMatrixLayoutSetAttribute(&made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
      return made;
    };
    auto of_a = layout(k, m);
    auto of_b = layout(k, n);
    auto of_c = layout(m, n);
    cublasLtMatmulDescOpaque_t product{};
    cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    const auto set = [&]<class T>(cublasLtMatmulDescAttributes_t attribute, T value) {
      cublasLtMatmulDescSetAttribute(&product, attribute, static_cast<void*>(&value), sizeof(T));
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (epilogue != CUBLASLT_EPILOGUE_DEFAULT) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, b + matrix);
    return expect_same(
        &cublasLtMatmul, "cublasLtMatmul",
        [&](auto gemm, float* c) {
          return gemm(reinterpret_cast<cublasLtHandle_t>(handle), &product, &two, a + 63, &of_a, b,
                      &of_b, &minus_one, c, &of_c, c, &of_c, nullptr, nullptr, 0, stream);
        },
        tolerance);
  }

  const std::filesystem::path record = test::scratch_path("record.csv");
  const float zero = 0, two = 2, minus_one = -1;
  void* preload = nullptr;
  cublasHandle_t handle = nullptr;
  Buffer inputs;
  const float* a = nullptr;
  const float* b = nullptr;
};

TEST_F(Preloaded, ServesSgemm) {
  EXPECT_TRUE(sgemm(CUBLAS_OP_N, CUBLAS_OP_C, k, ld, &two, &minus_one));
  EXPECT_TRUE(sgemm(CUBLAS_OP_T, CUBLAS_OP_N, k, k, &two, &zero));
}

TEST_F(Preloaded, ServesBatches) {
  EXPECT_TRUE(expect_same(&cublasSgemmStridedBatched, "cublasSgemmStridedBatched",
                          [&](auto gemm, float* c) {
                            return gemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &two, a, ld, 0,
                                        b, ld, matrix, &minus_one, c, ld, matrix, batch);
                          }));
}

TEST_F(Preloaded, ServesGemmEx) {
  using GemmEx =
      cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                     const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                     const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
  EXPECT_TRUE(expect_same<GemmEx*>(&cublasGemmEx, "cublasGemmEx", [&](auto gemm, float* c) {
    return gemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &two, a, CUDA_R_32F, ld, b, CUDA_R_32F,
                ld, &minus_one, c, CUDA_R_32F, ld, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  }));
}

// Two floats of C make one double, so the sums must agree to the bit.
TEST_F(Preloaded, ServesDgemm) {
  const Buffer doubles = device->allocate(matrix * sizeof(double));
  device->upload(doubles, random_integers(Precision::f64, matrix, -3, 3, 1).as());
  const double alpha = 2;
  const double beta = 0;
  EXPECT_TRUE(expect_same(&cublasDgemm_v2, "cublasDgemm_v2", [&](auto gemm, float* c) {
    return gemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &alpha, doubles.as<double>(), ld,
                doubles.as<double>() + 1, ld, &beta, reinterpret_cast<double*>(c), ld);
  }));
}

TEST_F(Preloaded, ServesMatmul) {
  EXPECT_TRUE(matmul(CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_ORDER_ROW));
  EXPECT_TRUE(matmul(CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_ORDER_COL));
  // cuBLASLt's tanh has 11 bits, and is flat beyond 4.
  EXPECT_TRUE(matmul(CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_ORDER_COL, 4 * 0x1p-11));
}

TEST_F(Preloaded, ForwardsTheRest) {
  EXPECT_FALSE(sgemm(CUBLAS_OP_N, CUBLAS_OP_N, k, m - 1, &two, &zero));
  EXPECT_FALSE(sgemm(CUBLAS_OP_N, CUBLAS_OP_N, 0, ld, &two, &minus_one));
  cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH);
  EXPECT_FALSE(sgemm(CUBLAS_OP_N, CUBLAS_OP_N, k, ld, &two, &zero));
  cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  EXPECT_FALSE(sgemm(CUBLAS_OP_N, CUBLAS_OP_N, k, ld, a, b));
}

}  // namespace
}  // namespace ladder
