// Hopper's asynchronous units, each instruction behind a name.
#include "kernels/gemm/gpu/ptx.cl"

constexpr int line_bytes = 128;  // the width of the swizzle that all operands use

// A block's tile is TILE_M rows of the tall operand by TILE_N of the flat one. Each consumer warp
// multiplies sixteen of the first by all of the second, and later warps feed them.
constexpr int tile_m = TILE_M;
constexpr int consumer_warps = tile_m / 16;
using Sums = float[TILE_N / 2];

// ---- Shared memory ----

template <class T>
T& dynamic_shared() {
  extern __shared__ __align__(1024) char memory[];
  return *reinterpret_cast<T*>(memory);
}

unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// Puts the loads and stores so far ahead of later accesses by TMA and the tensor cores.
void publish_shared_memory() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// ---- Clusters ----

// A barrier for the threads that have not exited, in two halves. A relaxed arrival orders only what
// a fence before it has released.
void arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
void wait_for_cluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

// The same, after which each block sees what the others have written to their own shared memory.
void sync_cluster() {
  asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
  arrive_relaxed(), wait_for_cluster();
}

// A shared variable's twin in one block of the cluster.
unsigned twin_address(int rank, const void* variable) {
  unsigned twin;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(twin)
      : "r"(shared_address(variable)), "r"(rank));
  return twin;
}

template <class T>
const T& twin(int rank, const T& variable) {
  return *static_cast<const T*>(__cluster_map_shared_rank(&variable, rank));
}

// ---- Barriers ----

#define ASK_BARRIER(how, phase, done)            \
  asm volatile("{ .reg .pred p; mbarrier." how   \
               ".parity.shared.b64 p, [%1], %2;" \
               "  selp.u32 %0, 1, 0, p; }"       \
               : "=r"(done)                      \
               : "r"(address()), "r"(phase)      \
               : "memory")

// Flips its phase once it has seen all its arrivals and all the bytes that they announced.
class Barrier {
 public:
  void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(arrivals));
  }

  void arrive() { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address()) : "memory"); }

  void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address()), "r"(bytes)
                 : "memory");
  }

  void arrive_in_block(int rank) {
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(twin_address(rank, this))
                 : "memory");
  }

  // The arrival comes when this thread's `cp.async`s so far have landed.
  void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address()) : "memory");
  }

  // Whether wait() would return at once. If so, it has the same effect.
  bool test(int phase) {
    unsigned done;
    ASK_BARRIER("test_wait", phase, done);
    return done;
  }

  void wait(int phase) {
    for (unsigned done = 0; !done;) ASK_BARRIER("try_wait", phase, done);
  }

  unsigned address() const { return shared_address(&state_); }

 private:
  unsigned long long state_;
};

// Deals the stages out to a block's warps, whose first lanes call `init(stage)`.
template <int stages, int warps, class Init>
void init_barriers(Init init) {
  const int warp = warp_index();
#pragma unroll
  for (int first = 0; first < stages; first += warps) {
    if (first + warp < stages && threadIdx.x % WARP == 0) init(first + warp);
  }
}

// Every thread calls this between Barrier::init() and the first use by any of `blocks` blocks.
template <int blocks>
void publish_barriers() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  __syncthreads();
  if (blocks > 1) arrive_relaxed(), wait_for_cluster();
}

// A place in a ring of stages, and the phase that its barriers have on this lap.
template <int stages>
struct RingPosition {
  int stage = 0, phase = 0;

  void advance() {
    if (++stage == stages) stage = 0, phase ^= 1;
  }
};

// ---- TMA ----

struct alignas(64) TensorMap {
  char opaque[128];
};

void prefetch(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

// Copies the box at (x, y) of matrix z to this block, or to the same place in each of the cluster's
// `blocks`. What lies outside the tensor arrives as zeros.
template <int blocks = 1>
void copy_box(void* to, const TensorMap& map, int x, int y, int z, Barrier& arrival) {
  if constexpr (blocks == 1) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
        "l"(&map), "r"(x), "r"(y), "r"(z), "r"(arrival.address())
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
        "l"(&map), "r"(x), "r"(y), "r"(z), "r"(arrival.address()), "h"(short{(1 << blocks) - 1})
        : "memory");
  }
}

// Copies a box that this warp has written out to (x, y, z), less what lies outside the tensor.
void store_box(const void* from, const TensorMap& map, int x, int y, int z) {
  publish_shared_memory();
  __syncwarp();
  asm volatile(
      "{ .reg .pred leader; elect.sync _|leader, -1;"
      "  @leader cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
      "  cp.async.bulk.commit_group; }" ::"l"(&map),
      "r"(x), "r"(y), "r"(z), "r"(shared_address(from))
      : "memory");
}

// Until only the warp's newest few boxes are still being read.
template <int still_reading>
void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(still_reading) : "memory");
  __syncwarp();
}

// ---- Warpgroups. The host supplies wgmma_async(): see instructions.hpp. ----

// Not `bar`, which promises that every thread of the block comes to the same instruction.
void sync_consumers() {
  asm volatile("barrier.sync 1, %0;" ::"n"(consumer_warps * WARP) : "memory");
}

// The same, with a vote.
bool in_any_consumer(bool condition) {
  int vote = condition;
  asm volatile(
      "{ .reg .pred p; setp.ne.s32 p, %0, 0; barrier.red.or.pred p, 4, %1, p; selp.s32 %0, 1, 0, "
      "p; }"
      : "+r"(vote)
      : "n"(consumer_warps * WARP)
      : "memory");
  return vote;
}

// The two consumer warpgroups take turns, so that one's other work falls in the other's products.
// The first turn comes from a pass_turn() by the second warpgroup.
void wait_for_turn(int warp) {
  asm volatile("barrier.sync %0, %1;" ::"r"(2 + warp / 4), "n"(consumer_warps * WARP) : "memory");
}

void pass_turn(int warp) {
  asm volatile("barrier.arrive %0, %1;" ::"r"(3 - warp / 4), "n"(consumer_warps * WARP) : "memory");
}

template <int count>
void shrink_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
}

template <int count>
void grow_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
}

// Where wgmma finds a part of an operand in swizzled lines. Along K, a part is a quarter of each
// line. Across K it is sixteen whole lines, of the 64 in each box.
unsigned long long describe_operand(const void* lines, int part = 0, bool k_major = true) {
  constexpr unsigned box = 64 * line_bytes >> 4, eight_lines = 8 * line_bytes >> 4, swizzled = 1;
  const unsigned offset = part * (k_major ? line_bytes / 4 : 16 * line_bytes) >> 4;
  const unsigned start = (shared_address(lines) >> 4 & 0x3fff | box << 16) + offset;
  return (eight_lines | swizzled << 30) * (1ULL << 32) | start;
}

// Where an accumulator's values lie among its warp's sixteen rows: lane 4g + t has columns 2t and
// 2t + 1 of every eight, in rows g and g + 8.
int row_of(int index) { return threadIdx.x % WARP / 4 + index / 2 % 2 * 8; }
int column_of(int index) { return index / 4 * 8 + threadIdx.x % 4 * 2 + index % 2; }

void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

template <int still_running>
void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(still_running) : "memory");
}

// Keeps the compiler from moving work on these registers across a wait or a fence.
template <int count>
void settle(float (&registers)[count]) {
  for (float& value : registers) asm volatile("" : "+f"(value)::"memory");
}

template <int count>
void settle(int (&registers)[count]) {
  for (int& value : registers) asm volatile("" : "+r"(value)::"memory");
}
