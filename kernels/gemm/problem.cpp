#include "kernels/gemm/problem.hpp"

#include <algorithm>
#include <cmath>

#include "common/bulk_memory.hpp"
#include "kernels/gemm/check/few_terms.hpp"
#include "kernels/gemm/check/reference.hpp"
#include "kernels/gemm/naming.hpp"

namespace ladder::gemm {
namespace {

Matrices integer_matrices(const Gemm& gemm, int largest) {
  return make_matrices(gemm, [&](Role role, const Layout& layout) {
    return random_integers(gemm.precision, layout.elements(), -largest, largest, seed_of(role));
  });
}

// An activation is multiplied by weights, and not by another of its kind.
HostArray random_operand(const Gemm& gemm, Role role, const Layout& layout) {
  const bool is_activation =
      gemm.input == Distribution::gelu || gemm.input == Distribution::softmax;
  return random_matrix(
      gemm.precision, {layout.rows, layout.columns, layout.transposed, layout.count},
      is_activation && role != Role::a ? Distribution::normal : gemm.input, seed_of(role));
}

Trial make_trial(const Gemm& gemm, std::string name, const Matrices& matrices, Check check) {
  std::vector inputs{matrices.a, matrices.b};
  if (gemm.bias) inputs.push_back(matrices.bias);
  return {std::move(name), inputs, matrices.c, std::move(check),
          padding_of(gemm.c(), gemm.precision)};
}

}  // namespace

Gemm::Gemm(const Descriptor& descriptor, Distribution input, OwnOperands own)
    : Problem(title_of(descriptor, own != nullptr), descriptor.precision, shape_of(descriptor)),
      Descriptor(descriptor),
      input(input),
      own_(std::move(own)) {
  validate();
  details = details_of(*this);
  with_real(precision, [this]<class Real>() {
    alpha = static_cast<Real>(alpha);
    beta = static_cast<Real>(beta);
  });
}

double Gemm::flops() const { return 2 * static_cast<double>(results()) * static_cast<double>(k); }

Footprint Gemm::footprint() const {
  const std::size_t element = element_bytes(precision);
  std::vector layouts{a(), b()};
  if (bias) layouts.push_back(bias_layout(*this));
  // Three trials' arrays, two's references, and float64 copies of A and B.
  Footprint sizes{.output_bytes = c().extent() * element,
                  .reads_output = beta != 0,
                  .host_bytes = c().extent() * 3 * element + results() * 3 * sizeof(double)};
  for (const Layout& layout : layouts) {
    sizes.input_bytes.push_back(layout.extent() * element);
    sizes.host_bytes += layout.extent() * (3 * element + sizeof(double));
  }
  layouts.push_back(c());
  for (const Layout& layout : layouts) {
    sizes.row_bytes.push_back(layout.stride * element);
    sizes.padding_bytes.push_back((layout.extent() - layout.elements()) * element);
  }
  return sizes;
}

std::vector<Trial> Gemm::trials() const {
  // The rounding bound grows with K until it would hide a dropped term, or a lower precision. Small
  // integers do not round, and a sum of few terms rounds only a few times.
  const int largest = k <= 1U << 16 ? 4 : 1;
  const Matrices integers = integer_matrices(*this, largest);
  const FewTerms few_terms(*this);
  const auto given = own_ ? own_(precision) : std::pair<HostArray, HostArray>();
  const Matrices reals = make_matrices(*this, [&](Role role, const Layout& layout) {
    if (own_ && role <= Role::b) return role == Role::a ? given.first : given.second;
    return random_operand(*this, role, layout);
  });
  if (beta != 0) {
    const HostArray start = reals.c.part(0, std::min(reals.c.bytes(), repeat_period));
    repeat_in_parallel(reals.c.as().subspan(start.bytes()), start.as().data(), false);
  }
  const auto timed_check = !own_ && has_random_signs(input) ? zero_mean_check : bounded_check;
  return {make_trial(*this, "small integers", integers, integer_check(*this, integers, largest)),
          make_trial(*this, "sums of few terms", few_terms.matrices,
                     precision_check(*this, few_terms.matrices, few_terms.product)),
          make_trial(*this, own_ ? "the given matrices" : "random inputs", reals,
                     timed_check(*this, reals))};
}

std::optional<Problem::Twin> Gemm::twin() const {
  // A term that is far smaller than another could be left out unseen.
  const auto [least, most] = std::minmax({std::abs(alpha), 1.0, beta != 0 ? std::abs(beta) : 1});
  if (least * 1024 >= most) return std::nullopt;
  Descriptor plain = *this;
  plain.alpha = 1;
  plain.beta = beta != 0 ? 1 : 0;
  return Twin{std::make_shared<Gemm>(plain, input),
              beta != 0 ? "with alpha 1 and beta 1" : "with alpha 1"};
}

Trial Gemm::trial(std::string name, const Matrices& matrices) const {
  return make_trial(*this, std::move(name), matrices, bounded_check(*this, matrices));
}

}  // namespace ladder::gemm
