// The CUDA baseline: B = 1 * transpose(A) + 0 * B.
#include "kernels/cuda/cublas.hpp"

#include "kernels/transpose/problem.hpp"

namespace ladder::transpose {
namespace {

// cuBLAS is column-major, so to it A is `columns` by `rows` and B is `rows` by `columns`.
template <class Real, auto Routine>
Launch geam(const Transpose& problem, const Device& device, const Operands& operands) {
  const auto rows = static_cast<int>(problem.rows);
  const auto columns = static_cast<int>(problem.columns);
  return [=, handle = cublas_handle(device)] {
    const Real one = 1;
    const Real zero = 0;
    Real* b = operands.output.as<Real>();
    check_cublas(Routine(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one,
                         operands.inputs[0].as<Real>(), columns, &zero, b, rows, b, rows));
  };
}

Prepared prepare(const Transpose& problem, Device& device, const Operands& operands) {
  return {problem.precision == Precision::f64
              ? geam<double, cublasDgeam>(problem, device, operands)
              : geam<float, cublasSgeam>(problem, device, operands)};
}

const bool registered = add_variant(make_variant<Transpose>({.name = "cublas",
                                                             .idea = "cublasSgeam or cublasDgeam",
                                                             .step = baseline_step,
                                                             .backends = {Backend::cuda},
                                                             .describe = describe_cublas},
                                                            prepare));

}  // namespace
}  // namespace ladder::transpose
