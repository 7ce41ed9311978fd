// The CPU baseline. OpenBLAS transposes on one thread, however many it is given.
#include "kernels/openblas.hpp"

#include <cblas.h>

#include "kernels/transpose/problem.hpp"

namespace ladder::transpose::cpu {
namespace {

template <class Real, auto Routine>
Launch omatcopy(const Transpose& problem, const Operands& operands) {
  const auto rows = static_cast<blasint>(problem.rows);
  const auto columns = static_cast<blasint>(problem.columns);
  return [=] {
    Routine(CblasRowMajor, CblasTrans, rows, columns, 1, operands.inputs[0].as<Real>(), columns,
            operands.output.as<Real>(), rows);
  };
}

Prepared prepare(const Transpose& problem, Device& /*device*/, const Operands& operands) {
  return {problem.precision == Precision::f64
              ? omatcopy<double, cblas_domatcopy>(problem, operands)
              : omatcopy<float, cblas_somatcopy>(problem, operands)};
}

const bool registered = add_variant(make_variant<Transpose>({.name = "openblas",
                                                             .idea = "OpenBLAS's omatcopy",
                                                             .step = baseline_step,
                                                             .backends = {Backend::cpu},
                                                             .describe = describe_openblas},
                                                            prepare));

}  // namespace
}  // namespace ladder::transpose::cpu
