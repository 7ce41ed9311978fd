// How a resident block keeps Hopper's tensor cores busy. One thread streams tiles of both operands
// into a ring of stages, while warpgroups multiply them, 64 tall rows each. The blocks of a cluster
// each fetch half of the operand that they share.
//
// `Shared` is any structure with the ring's `stages`, and its barriers `full` and `empty`.
#include "kernels/gemm/gpu/element.cl"
#include "kernels/gemm/sm90/hopper.cuh"
#include "kernels/gemm/sm90/tile_order.cuh"

constexpr int ring_threads = (consumer_warps + 4) * WARP;
constexpr int stage_depth = line_bytes / sizeof(element);

// One 128-byte line of every row: four parts, each one wgmma deep.
struct Stage {
  char tall[tile_m][line_bytes];
  char flat[TILE_N][line_bytes];
};

bool is_producer() { return threadIdx.x == consumer_warps * WARP; }

template <class Shared>
void open_ring(Shared& shared, const TensorMap& tall, const TensorMap& flat) {
  if (is_producer()) prefetch(tall), prefetch(flat);
  init_barriers<STAGES, ring_threads / WARP>([&](int stage) {
    shared.full[stage].init(1);
    shared.empty[stage].init(consumer_warps * cluster_size);
  });
  publish_barriers<cluster_size>();
}

// `sharers` blocks want these rows. Each fetches its share of them, for all.
template <int sharers, bool k_major, int rows>
void fetch(char (&to)[rows][line_bytes], const TensorMap& from, int matrix, int row, int k,
           Barrier& full) {
  constexpr int box = k_major ? rows / sharers : stage_depth;
  for (int i = blockIdx.x % sharers * box; i < rows; i += sharers * box) {
    copy_box<sharers>(to[i], from, k_major ? k : row + i, k_major ? row + i : k, matrix, full);
  }
}

template <class Shared>
void produce(Shared& shared, RingPosition<STAGES>& at, const TensorMap& tall, const TensorMap& flat,
             const Tile& tile, int tall_matrix, int flat_matrix) {
  for (int k = tile.k_begin; k < tile.k_end; k += stage_depth, at.advance()) {
    Stage& stage = shared.stages[at.stage];
    Barrier& full = shared.full[at.stage];
    shared.empty[at.stage].wait(at.phase ^ 1);
    full.arrive_expecting(sizeof(Stage));
    fetch<CLUSTER_N, TALL_K_MAJOR>(stage.tall, tall, tall_matrix, tile.row, k, full);
    fetch<CLUSTER_M, FLAT_K_MAJOR>(stage.flat, flat, flat_matrix, tile.column, k, full);
  }
}

// The block must outlive its neighbour's last arrivals.
template <class Shared>
void drain(Shared& shared, RingPosition<STAGES>& at) {
  if (cluster_size == 1) return;
  for (int i = 0; i < STAGES; ++i, at.advance()) shared.empty[at.stage].wait(at.phase ^ 1);
}

template <class Sum>
void multiply(Sum (&into)[TILE_N / 2], const Stage& stage, int warp, int tall_part, int flat_part,
              bool add) {
  wgmma_async(into, describe_operand(stage.tall[warp / 4 * 64], tall_part, TALL_K_MAJOR),
              describe_operand(stage.flat, flat_part, FLAT_K_MAJOR), add);
}

template <class Sum>
void multiply_stage(Sum (&into)[TILE_N / 2], const Stage& stage, int warp, bool add) {
  for (int part = 0; part < 4; ++part) multiply(into, stage, warp, part, part, add || part > 0);
}

void release(Barrier& empty) {
  const int lane = threadIdx.x % WARP;
  if (lane < cluster_size) empty.arrive_in_block(lane);
}

// `start(stage, add)` starts a stage's products, the last of them into `running`. While those still
// run, `meanwhile` gets how far into the tile's K the stage is.
template <class Shared, class Sum, class Start, class Meanwhile = void (*)(int)>
void consume(
    Shared& shared, RingPosition<STAGES>& at, const Tile& tile, Sum (&running)[TILE_N / 2],
    Start start, Meanwhile meanwhile = [](int) {}) {
  int previous = -1;
  for (int k = tile.k_begin; k < tile.k_end; k += stage_depth, at.advance()) {
    const Stage& stage = shared.stages[at.stage];
    shared.full[at.stage].wait(at.phase);
    begin_products();
    start(stage, previous >= 0);
    commit_products();

    wait_for_products<1>();
    if (previous >= 0) release(shared.empty[previous]);
    previous = at.stage;
    meanwhile(k - tile.k_begin);
  }
  wait_for_products<0>();
  settle(running);
  release(shared.empty[previous]);
}
