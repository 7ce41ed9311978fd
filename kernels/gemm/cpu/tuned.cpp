// Keep the vector units busy on every core: tiles of C in registers (tiles-inl.hpp) or dot products
// (dots-inl.hpp), by a team of threads (team.hpp), as a count of cycles advises (plan.cpp).
#include "kernels/gemm/cpu/team.hpp"
#include "kernels/gemm/cpu/views.hpp"

namespace ladder::gemm::cpu {
namespace {

template <class T>
Prepared prepare_as(const Gemm& gemm, Device& device, const Operands& operands) {
  const Product<T> product = product_of<T>(gemm, operands);
  const Simd<T> simd = best_simd<T>();
  const std::size_t pool = device.info().compute_units;
  const Layout layout{.m = gemm.m,
                      .n = gemm.n,
                      .k = std::max<std::size_t>(gemm.k, 1),
                      .a_along_k = product.a.has_contiguous_rows(),
                      .b_along_k = product.b.transposed().has_contiguous_rows(),
                      .bias = gemm.bias,
                      .element_bytes = sizeof(T)};
  const Plan plan = make_plan(layout, simd.geometry, pool);
  Buffer workspace;
  const Team<T> team(product, simd, plan, [&](std::size_t count) {
    workspace = device.allocate(count * sizeof(T));
    return workspace.as<T>();
  });
  return {[team, pool, workspace, operands] { team.run(pool); }, describe(plan, simd.geometry)};
}

Prepared prepare(const Gemm& gemm, Device& device, const Operands& operands) {
  return (gemm.precision == Precision::f64 ? prepare_as<double> : prepare_as<float>)(gemm, device,
                                                                                     operands);
}

const bool registered = add_variant(
    make_variant<Gemm>({.name = "tuned",
                        .idea = "packed panels, register tiles of the widest vectors, and threads",
                        .step = 60,
                        .backends = {Backend::cpu}},
                       prepare));

}  // namespace
}  // namespace ladder::gemm::cpu
