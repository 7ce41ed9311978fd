#include "kernels/gemm/opencl/clblast_override.hpp"

#include "common/errors.hpp"
#include "common/opencl/opencl.hpp"
#include "kernels/opencl/clblast.hpp"

namespace ladder::gemm {
namespace {

clblast::Precision to_clblast(Precision precision) {
  return precision == Precision::f64 ? clblast::Precision::kDouble : clblast::Precision::kSingle;
}

}  // namespace

ClblastOverride::ClblastOverride(const Device& device, Precision precision, ClblastKernels tuned)
    : precision_(precision), tuned_(std::move(tuned)) {
  restore_shipped();
  opencl::check(clGetCommandQueueInfo(opencl::queue_of(device), CL_QUEUE_DEVICE,
                                      sizeof(cl_device_id), &device_, nullptr),
                "finding the queue's device");
  for (const auto& [kernel, parameters] : tuned_) {
    check_clblast(
        clblast::RetrieveParameters(device_, kernel, to_clblast(precision), shipped_[kernel]));
    for (const auto& shipped : shipped_[kernel]) {
      if (!parameters.contains(shipped.first)) {
        throw DeviceFault("the tuning of " + kernel + " lacks " + shipped.first +
                          ": use this CLBlast's own tuner");
      }
    }
  }
}

void ClblastOverride::apply() {
  if (in_force_ == this) return;
  restore_shipped();
  in_force_ = this;
  opencl::check(set(tuned_), "overriding CLBlast's parameters");
}

void ClblastOverride::restore_shipped() noexcept {
  // CLBlast gave these itself, so it takes them back.
  if (in_force_ != nullptr) in_force_->set(in_force_->shipped_);
  in_force_ = nullptr;
}

cl_int ClblastOverride::set(const ClblastKernels& kernels) const {
  for (const auto& [kernel, parameters] : kernels) {
    const auto status =
        clblast::OverrideParameters(device_, kernel, to_clblast(precision_), parameters);
    if (status != clblast::StatusCode::kSuccess) return static_cast<cl_int>(status);
  }
  return CL_SUCCESS;
}

}  // namespace ladder::gemm
