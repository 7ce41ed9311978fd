#include "kernels/library/preload/threads.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "kernels/library/preload/once.hpp"
#include "kernels/library/preload/settings.hpp"
#include "kernels/library/preload/symbols.hpp"

namespace ladder::preload {
namespace {

// Below this, BLAS is done by the time that the library has found its plan.
constexpr double fewest_products = 256;
// On a busy machine, a thread can keep its team waiting for milliseconds. OpenBLAS takes that risk
// past this size, and no program should meet it sooner under the preload.
constexpr double most_for_one_thread = 64 * 64 * 64;

int ask(void* function) {
  return function != nullptr ? reinterpret_cast<int (*)()>(function)() : 0;
}

// What the program has allowed its BLAS.
class ThreadLimit {
 public:
  ThreadLimit() {
    for (const char* name : {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"}) {
      if (const char* value = std::getenv(name))
        lower(from_environment_, std::strtol(value, nullptr, 10));
    }
  }

  std::size_t now() const {
    std::size_t limit = from_environment_;
    for (void* function : getters_) lower(limit, ask(function));
    return limit;
  }

 private:
  static void lower(std::size_t& limit, long to) {
    if (to > 0) limit = std::min<std::size_t>(limit, to);
  }

  std::size_t from_environment_ = SIZE_MAX;
  std::array<void*, 2> getters_{find_elsewhere("openblas_get_num_threads"),
                                find_elsewhere("MKL_Get_Max_Threads")};
};

// OpenMP's threads spin after a call, on the CPUs that a BLAS with threads of its own needs next.
bool pools_would_clash() {
  constexpr int with_pthreads = 1;
  const char* policy = std::getenv("OMP_WAIT_POLICY");
  return ask(find_elsewhere("openblas_get_parallel")) == with_pthreads &&
         (policy == nullptr || strcasecmp(policy, "passive") != 0);
}

}  // namespace

std::size_t threads_for(double products) {
  if (products < fewest_products) return 0;
  if (products <= most_for_one_thread || is_forked()) return 1;
  const std::size_t threads = once([] { return ThreadLimit(); }).now();
  return threads > 1 && once([] { return pools_would_clash(); }) ? 0 : threads;
}

}  // namespace ladder::preload
