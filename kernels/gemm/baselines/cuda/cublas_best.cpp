// cuBLAS at its best: each algorithm that cuBLASLt offers is timed, and the fastest runs.
#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"
#include "common/statistics.hpp"
#include "common/stopwatch.hpp"
#include "kernels/gemm/baselines/cuda/cublaslt.hpp"

namespace ladder::gemm {
namespace {

double median_seconds(const Launch& launch, Device& device) {
  launch();  // loads its kernel
  device.finish();
  const Stopwatch elapsed;
  std::vector<double> samples;
  while (samples.empty() || (samples.size() < 8 && elapsed.seconds() < 0.02)) {
    samples.push_back(device.time(launch, Cache::cold));
  }
  return summarize(samples).median;
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  const std::vector<Launch> candidates = cublaslt_candidates(gemm, device, operands, 16);
  if (candidates.empty()) throw LeftOut("cuBLASLt offers no algorithm");
  std::vector<double> seconds(candidates.size());
  std::ranges::transform(candidates, seconds.begin(),
                         [&](const Launch& launch) { return median_seconds(launch, device); });
  const auto best = std::ranges::min_element(seconds) - seconds.begin();
  return {.launch = candidates[best],
          .configuration = fmt::format("candidate {} of {}", best + 1, candidates.size()),
          .may_round_twice = true};
}

const bool registered =
    add_variant(make_variant<Gemm>({.name = "cublas_best",
                                    .idea = "the fastest of cuBLASLt's candidates",
                                    .step = baseline_step + 1,
                                    .backends = {Backend::cuda},
                                    .precisions = {Precision::f32, Precision::f64, Precision::tf32,
                                                   Precision::f16, Precision::bf16},
                                    .guest = true,
                                    .describe = describe_cublas},
                                   prepare, cublas_obstacle));

}  // namespace
}  // namespace ladder::gemm
