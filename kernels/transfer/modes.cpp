// Each mode of common/link.hpp as a variant.
#include <string>

#include "common/bulk_memory.hpp"
#include "common/link.hpp"
#include "common/names.hpp"
#include "kernels/transfer/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::transfer {
namespace {

Prepared prepare(TransferMode mode, const Transfer& transfer, Device& device,
                 const Operands& operands) {
  const auto link = std::make_shared<Link>(device, mode, transfer.bytes);
  const HostArray host = link->allocate(transfer.bytes);
  const Buffer from = operands.inputs[0];
  const Buffer to = operands.output;
  const Launch poison = [host] { fill_in_parallel(host.as(), std::byte{0xFF}); };
  Launch down = [=, &device] { device.download(host.as(), from); };
  Launch up = [=, &device] { device.upload(to, host.as()); };
  const bool uploads = transfer.direction == Direction::upload;
  if (uploads) {
    up = [=] { link->upload(to, host.as()); };
  } else {
    down = [=] { link->download(host.as(), from); };
  }
  return {.launch = uploads ? up : down, .round_trip = in_sequence({poison, down, up})};
}

bool add_mode(TransferMode mode, int step, std::string idea) {
  return add_variant(make_variant<Transfer>({.name = std::string(name_of(mode)),
                                             .idea = std::move(idea),
                                             .step = step,
                                             .backends = portable_backends,
                                             .precisions = {Precision::f32}},
                                            std::bind_front(prepare, mode)));
}

const bool registered =
    add_mode(TransferMode::pageable, baseline_step, "ordinary memory, handed to the driver") &&
    add_mode(TransferMode::pinned, 10, "memory that the copy engine can reach by itself") &&
    add_mode(TransferMode::staged, 20, "ordinary memory, through pinned chunks on all threads");

}  // namespace
}  // namespace ladder::transfer
