#include "kernels/gemm/gpu/tensor_launch.hpp"

#include <cstdint>

namespace ladder::gemm {

Source tensor_source(const std::string& file, const Descriptor& gemm, Defines defines) {
  defines.insert({{"A_ALIGNMENT", alignment_of(gemm.a(), gemm.precision)},
                  {"B_ALIGNMENT", alignment_of(gemm.b(), gemm.precision)},
                  {"READS_C", gemm.beta != 0},
                  {"HAS_BIAS", gemm.bias},
                  {"SPLIT_K", false}});
  return gemm_source(file, gemm, std::move(defines));
}

// The counts only ever grow, which spares each launch from clearing them.
Prepared counting_fallback(const Descriptor& gemm, Device& device,
                           const std::function<Launch(const Buffer& counts)>& prepare) {
  using Counts = std::array<std::uint64_t, 2>;
  const Buffer counts = device.allocate_counter(sizeof(Counts));
  const Launch launch = prepare(counts);
  const double products = static_cast<double>(gemm.results()) * static_cast<double>(gemm.k);
  return {.launch = launch, .counters = [=, &device] {
            device.fill(counts, std::byte{0});
            launch();
            Counts found{};
            device.download(std::as_writable_bytes(std::span(found)), counts);
            Counters shares{{"fallback", static_cast<double>(found[0]) / products}};
            if (found[1] > 0) shares["second_tier"] = static_cast<double>(found[1]) / products;
            return shares;
          }};
}

}  // namespace ladder::gemm
