#include "kernels/gemm/own_matrices.hpp"

#include <fmt/format.h>

#include "common/npy.hpp"
#include "common/text.hpp"

namespace ladder::gemm {

Problems problems_of_files(const Request& request, const Descriptor& options) {
  if (request.names_shapes() || request.suite == Suite::sweep)
    throw BadRequest("the files give the shape, so name no other");
  if (request.options.at("matrices").size() > 1) throw BadRequest("a run takes one pair of files");
  const std::vector<std::string> paths = split(request.option("matrices", ""), ',');
  if (paths.size() != 2)
    throw BadRequest(
        "it takes two files with no comma in their names, as in --matrices=A.npy,B.npy");
  const NpyMatrix a(paths[0]);
  const NpyMatrix b(paths[1]);

  const auto sides = [](const NpyMatrix& of, bool transposed) {
    return transposed ? std::pair(of.columns, of.rows) : std::pair(of.rows, of.columns);
  };
  const auto [m, k] = sides(a, options.trans_a);
  const auto [b_depth, n] = sides(b, options.trans_b);
  if (k != b_depth) {
    throw BadRequest(fmt::format("op(A) is {} by {}, and op(B) is {} by {}; --trans turns either",
                                 m, k, b_depth, n));
  }

  Descriptor gemm = options;
  std::tie(gemm.m, gemm.n, gemm.k) = std::tie(m, n, k);
  // Stored by columns, a matrix is its transpose stored by rows.
  gemm.trans_a ^= a.column_major;
  gemm.trans_b ^= b.column_major;
  Problems all;
  for (const Precision precision : request.precisions) {
    a.require_range(precision);
    b.require_range(precision);
    gemm.precision = precision;
    const auto problem = std::make_shared<Gemm>(gemm, request.input, [a, b](Precision wanted) {
      return std::pair(a.read(wanted), b.read(wanted));
    });
    problem->digest = [a, b] { return fmt::format("{:016x}{:016x}", a.hash(), b.hash()); };
    all.push_back(problem);
  }
  return all;
}

}  // namespace ladder::gemm
