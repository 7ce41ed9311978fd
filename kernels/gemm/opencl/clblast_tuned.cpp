// CLBlast at its best: with the parameters that its own tuners found for this device.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/names.hpp"
#include "kernels/gemm/opencl/clblast.hpp"
#include "kernels/gemm/opencl/clblast_override.hpp"
#include "kernels/operation.hpp"

namespace ladder::gemm {
namespace {

ClblastTuning& tuning() {
  static ClblastTuning given;
  return given;
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  const ClblastKernels kernels = tuning().kernels(gemm.precision);
  std::vector<std::string> names;
  for (const auto& kernel : kernels) names.push_back(kernel.first);

  const auto override = std::make_shared<ClblastOverride>(device, gemm.precision, kernels);
  override->apply();
  return {in_sequence({[override] { override->apply(); }, clblast_gemm(gemm, device, operands)}),
          fmt::format("tuned {}", fmt::join(names, ", "))};
}

Obstacle obstacle(const Gemm& gemm, const DeviceInfo& device) {
  if (tuning().device_name() != device.name) return "the tuning is for " + tuning().device_name();
  if (tuning().kernels(gemm.precision).empty())
    return fmt::format("the tuning has no {}", name_of(gemm.precision));
  return clblast_obstacle(gemm, device);
}

void add_tuning(const std::string& path) {
  tuning().add(path);
  [[maybe_unused]] static const bool added =
      add_variant(make_variant<Gemm>({.name = "clblast_tuned",
                                      .idea = "CLBlast's GEMM with its tuners' parameters",
                                      .step = baseline_step + 1,
                                      .backends = {Backend::opencl},
                                      .pace = 0.05},
                                     prepare, obstacle));
}

const bool registered =
    add_extension({{"clblast-tuning", "FILE",
                    "add clblast_tuned, from a CLBlast tuner's JSON file or a folder of them"},
                   add_tuning});

}  // namespace
}  // namespace ladder::gemm
