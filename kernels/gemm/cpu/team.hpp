// Threads that each multiply their own part with their own copies of the operands, and so never
// wait for each other on the way.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/gemm/cpu/plan.hpp"
#include "kernels/gemm/cpu/product.hpp"
#include "kernels/gemm/cpu/simd.hpp"

namespace ladder::gemm::cpu {

template <class T>
class Team {
 public:
  // `allocate(count)` gives room for so many elements, aligned to a cache line.
  template <class Allocate>
  Team(const Product<T>& given, const Simd<T>& simd, const Plan& plan, Allocate allocate)
      : multiply_(plan.method == Method::dots ? simd.dots : simd.tiles),
        collect_(simd.collect),
        plan_(plan) {
    const Product<T> whole = plan.transposed ? given.transposed() : given;
    const Blocks& blocks = plan.blocks;
    const std::size_t grain = simd.geometry.tile_columns;
    const std::size_t depth = padded(blocks.depth + 1);  // panels have a spare row
    const std::size_t a_size = blocks.pack_a ? blocks.rows * depth : 0;
    const std::size_t b_size = (blocks.pack_b ? blocks.columns : grain) * depth;
    const std::size_t stride =
        padded(std::min(whole.n(), round_up(ceil_div(whole.n(), plan.column_parts), grain)));
    const std::size_t stage_size = plan.staged ? ceil_div(whole.m(), plan.row_parts) * stride : 0;
    // A page apart, so that no thread's prefetcher takes lines from the next one's room.
    const std::size_t room_size = a_size + b_size + stage_size + 4096 / sizeof(T);
    T* const rooms = allocate(plan.threads() * room_size);

    for (std::size_t thread = 0; thread < plan.threads(); ++thread) {
      // Neighbouring threads share a part of C, if K is split.
      const std::size_t index = thread / plan.depth_parts;
      const std::size_t layer = thread % plan.depth_parts;
      const Product<T> part =
          whole.part(share(index / plan.column_parts, plan.row_parts, whole.m(), 1),
                     share(index % plan.column_parts, plan.column_parts, whole.n(), grain));
      T* const room = rooms + thread * room_size;
      Task task{.product = part, .scratch = {room, room + a_size}};
      if (plan.staged) {
        const Product<T> some = part.terms(share(layer, plan.depth_parts, part.k(), 16));
        Matrix<T> stage{room + a_size + b_size, part.m(), part.n(), stride};
        task.product = {.a = some.a, .b = some.b, .c = stage};
        stage.data -= layer * room_size;
        const Range rows = share(layer, plan.depth_parts, part.m(), 1);
        task.result = part.part(rows, {0, part.n()});
        task.stage = {stage.part(rows, {0, part.n()}), plan.depth_parts, room_size};
      }
      tasks_.push_back(task);
    }
  }

  // All of the pool starts, even if some will idle: OpenMP ends the threads that a team leaves out.
  void run(std::size_t pool) const {
    if (tasks_.size() == 1) return multiply(tasks_.front());
#pragma omp parallel num_threads(pool)
    {
#pragma omp for schedule(static) nowait
      for (const Task& task : tasks_) multiply(task);
      if (plan_.depth_parts > 1) {
#pragma omp barrier
#pragma omp for schedule(static) nowait
        for (const Task& task : tasks_) collect(task);
      }
    }
  }

 private:
  struct Task {
    Product<T> product;
    Scratch<T> scratch;
    // If the sums are staged: the part of C to finish, and its sums.
    Product<T> result;
    StagedSums<T> stage;
  };

  void multiply(const Task& task) const {
    multiply_(task.product, plan_.blocks, task.scratch);
    if (plan_.staged && plan_.depth_parts == 1) collect(task);
  }

  void collect(const Task& task) const { collect_(task.result, task.stage); }

  Multiply<T> multiply_;
  decltype(Simd<T>::collect) collect_;
  Plan plan_;
  std::vector<Task> tasks_;
};

}  // namespace ladder::gemm::cpu
