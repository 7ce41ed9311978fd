#include "kernels/expression/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/names.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/portable/generator.hpp"

namespace ladder::expression {

std::string explain(const Formula& formula, Precision precision) {
  const Program& written = formula.written;
  const Program tuned = optimise(fold_constants(written, precision), precision);
  return fmt::format(
      "{}\n"
      "arrays:     {}\n"
      "postfix:    {}\n"
      "operations: {} as written, {} with repeats shared, {} with constants folded and cheap "
      "powers\n\n"
      "The tuned kernel for an NVIDIA GPU, in {}; x[k] is an element of the k-th array:\n\n{}",
      formula.title,
      written.arrays.empty() ? "none" : fmt::to_string(fmt::join(written.arrays, " ")),
      postfix(written), written.operation_count(), share_repeats(written).operation_count(),
      tuned.operation_count(), name_of(precision),
      generate(tuned, precision,
               best_plan(tuned, precision, {.is_gpu = true, .compute_capability = 90}))
          .text);
}

}  // namespace ladder::expression
