// The command that fits the selector, on made-up times.
#include <gmock/gmock.h>

#include "common/text.hpp"
#include "tests/support/program.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;

Outcome fit(const std::string& times) {
  return run({FIT_SELECTOR_PATH, "fit", write_scratch("times.txt", times)});
}

double constant(const std::string& file, const std::string& name) {
  return std::stod(file.substr(file.find('(' + name + ", ") + name.size() + 3));
}

TEST(FitSelector, MovesOnlyTheConstantsThatTheTimesDetermine) {
  const std::string committed = read_file(SOURCE_PATH "/kernels/gemm/select/hopper.inc");
  std::string times = "cuda 90 132 232448 1024 NVIDIA H200\n";
  for (int i = 0; i < 20; ++i)
    times += "1 16 16 64 0 0 0 0 64 16 16 none\n\t30 dmma 16x8, warps 1x1x4\n";
  const Outcome outcome = fit(times);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(constant(outcome.out, "mma_start"), 2 * constant(committed, "mma_start"));
  EXPECT_EQ(constant(outcome.out, "fused_start"), constant(committed, "fused_start"));
  EXPECT_EQ(split(outcome.out, '\n').size(), split(committed, '\n').size());
}

TEST(FitSelector, CanKeepToOneKernelsConstants) {
  const std::string committed = read_file(SOURCE_PATH "/kernels/gemm/select/hopper.inc");
  std::string times = "cuda 90 132 232448 1024 NVIDIA H200\n";
  for (int i = 0; i < 20; ++i)
    times += "1 64 64 64 0 0 0 0 64 64 64 none f16\n\t30 wgmma 64x64, cluster 1x1\n";
  const std::string path = write_scratch("times.txt", times);
  const Outcome outcome = run({FIT_SELECTOR_PATH, "fit", path, "tensor_start"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(constant(outcome.out, "tensor_start"), 20);
  EXPECT_EQ(constant(outcome.out, "tensor_tile"), constant(committed, "tensor_tile"));
  EXPECT_THAT(run({FIT_SELECTOR_PATH, "fit", path, "tensr"}).err,
              HasSubstr("no constant starts with 'tensr'"));
}

TEST(FitSelector, NamesWhatItCannotRead) {
  const std::string device = "cuda 90 132 232448 1024 NVIDIA H200\n";
  for (const auto& [times, cause] : std::vector<std::pair<std::string, std::string>>{
           {"m,n,k\n", "line 1"},
           {device + "1 16 16\n", "line 2: it lacks a field"},
           {device, "no plan that runs here"}}) {
    const Outcome outcome = fit(times);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace ladder::test
