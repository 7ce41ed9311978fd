// kernel_ladder_cuda_gemm and kernel_ladder_cuda_prepare.
#include "common/errors.hpp"
#include "kernels/library/choice.hpp"
#include "kernels/library/cuda/replay.hpp"
#include "kernels/library/memo.hpp"
#include "kernels/library/per_thread.hpp"
#include "kernels/library/status.hpp"

namespace ladder::library {
namespace {

// Plans take a buffer to start on a multiple of four elements, and a matrix at an offset in it.
void place_on_current_device(Call& call) {
  const std::size_t element = element_bytes(call.signature.precision);
  for (const Matrix matrix : {matrix_a, matrix_b, matrix_c, matrix_bias}) {
    const std::size_t past =
        reinterpret_cast<std::uintptr_t>(call.addresses[matrix]) % (4 * element);
    call.addresses[matrix] = static_cast<const std::byte*>(call.addresses[matrix]) - past;
    call.signature.offsets[matrix] = past / element;
  }
  cuda::check(cudaGetDevice(&call.signature.device), "asking for the current device");
}

Replay best_that_fits(const Signature& signature) {
  Gpu& gpu = Gpu::numbered(signature.device);
  for (const gemm::Plan& plan : ranked_plans(signature, gpu.info)) {
    Recording recording = record(plan, signature.descriptor(), gpu.info);
    if (recording.workspace_bytes <= signature.budget) return {std::move(recording), gpu};
  }
  throw DeviceFault("no kernel fits " + gpu.info.name);
}

Replay& replay_within(Signature signature, std::size_t workspace_bytes = SIZE_MAX) {
  signature.budget = workspace_bytes;
  return per_thread<Memo<Replay>>().get(signature, best_that_fits);
}

// From the sweeps. No other GPU has been measured.
bool beats_cublas(const Signature& gemm) {
  const DeviceInfo& device = Gpu::numbered(gemm.device).info;
  if (!device.name.contains("H100") && !device.name.contains("H200")) return false;
  const bool emulation_pays = gemm.precision == Precision::f32 ||
                              (gemm.batch == 1 && std::min({gemm.m, gemm.n, gemm.k}) >= 3072);
  const auto real = [](std::size_t size) { return static_cast<double>(size); };
  return (gemm.split && emulation_pays) || std::min(gemm.m, gemm.n) <= 16 ||
         real(gemm.batch) * real(gemm.m) * real(gemm.n) * real(gemm.k) <= 0x1p27;
}

kernel_ladder_status multiply(const Call& call, unsigned flags, cudaStream_t stream,
                              void* workspace, std::size_t workspace_bytes) {
  if ((flags & KERNEL_LADDER_ONLY_IF_FASTER) != 0 && !beats_cublas(call.signature))
    return KERNEL_LADDER_DECLINED;
  const auto launch = [&](Replay& replay, void* room) {
    replay.launch(call, room, stream);
    note_plan(replay.recording.label);
    return KERNEL_LADDER_OK;
  };
  Replay& best = replay_within(call.signature);
  if (best.recording.workspace_bytes <= workspace_bytes) return launch(best, workspace);
  if ((flags & KERNEL_LADDER_MAY_ALLOCATE) != 0) {
    if (const auto room = best.gpu.borrow(best.recording.workspace_bytes, stream))
      return launch(best, room.get());
  }
  return launch(replay_within(call.signature, workspace_bytes), workspace);
}

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

kernel_ladder_status kernel_ladder_cuda_gemm(const kernel_ladder_gemm* gemm, cudaStream_t stream,
                                             void* workspace, size_t workspace_bytes) try {
  Call call(gemm);
  if (call.is_idle) return KERNEL_LADDER_OK;
  if (workspace_bytes > 0 &&
      (workspace == nullptr ||
       reinterpret_cast<std::uintptr_t>(workspace) % workspace_alignment != 0))
    throw ladder::BadRequest("the workspace is null, or not on a multiple of 256 bytes");
  place_on_current_device(call);
  return multiply(call, gemm->flags, stream, workspace, workspace_bytes);
} catch (const std::exception&) {
  return failure();
}

kernel_ladder_status kernel_ladder_cuda_prepare(const kernel_ladder_gemm* gemm, size_t* bytes) try {
  if (bytes == nullptr) throw ladder::BadRequest("the place for the size is null");
  Call call(gemm);
  *bytes = 0;
  if (call.is_idle) return KERNEL_LADDER_OK;
  place_on_current_device(call);
  Replay& best = replay_within(call.signature);
  best.load();
  *bytes = best.recording.workspace_bytes;
  return KERNEL_LADDER_OK;
} catch (const std::exception&) {
  return failure();
}
