#include "kernels/expression/problem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/expression/hard_values.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/portable/ceiling.hpp"
#include "kernels/expression/reference.hpp"

namespace ladder::expression {
namespace {

HostArray mapped(HostArray array, Precision precision, auto function) {
  with_real(precision, [&]<class Real>() {
    const auto values = array.as<Real>();
#pragma omp parallel for if (values.size() > parallel_threshold)
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<Real>(function(values[i]));
  });
  return array;
}

}  // namespace

Expression::Expression(Formula formula, Precision precision, std::size_t count, Distribution input)
    : Problem(std::move(formula.title), precision, {count}),
      program(fold_constants(formula.written, precision)),
      count(count),
      domains_(std::move(formula.domains)),
      input_(input) {}

double Expression::flops() const {
  return static_cast<double>(share_repeats(program).operation_count()) * static_cast<double>(count);
}

std::optional<double> Expression::arithmetic_seconds(Device& device) const {
  if (!device.info().is_gpu) return std::nullopt;
  double seconds = 0;
  for (const auto& [kind, uses] : needed_operations(optimise(program, precision))) {
    seconds += static_cast<double>(uses) * operation_seconds(kind, precision, device);
  }
  return seconds * static_cast<double>(count);
}

Footprint Expression::footprint() const {
  const std::size_t array_bytes = count * element_bytes(precision);
  return {.input_bytes = std::vector(program.arrays.size(), array_bytes),
          .output_bytes = array_bytes,
          .host_bytes =
              2 * program.arrays.size() * array_bytes + Reference::bytes(count + hard_period)};
}

std::vector<Trial> Expression::trials() const {
  const auto for_each_array = [&](auto make) {
    std::vector<HostArray> inputs;
    inputs.reserve(program.arrays.size());
    for (std::size_t array = 0; array < program.arrays.size(); ++array)
      inputs.push_back(make(array));
    return inputs;
  };
  const auto integers = [&](std::size_t array) {
    return random_integers(precision, count, -2, 2, array);
  };
  const auto hard = [&](std::size_t array) {
    return hard_values(program, array, precision, count);
  };
  const auto random = [&](std::size_t array) { return draw(array); };
  std::vector<Trial> all;
  // Only a quarter of the hard values can tie, which in a short array are too few.
  if (count < hard_period)
    all.push_back(make_trial("small integers", for_each_array(integers), count));
  all.push_back(make_trial("hard values", for_each_array(hard), std::min(count, hard_period)));
  all.push_back(make_trial("random inputs", for_each_array(random), count));
  return all;
}

HostArray Expression::draw(std::size_t array) const {
  const auto found = domains_.find(program.arrays[array]);
  if (found == domains_.end()) return random_array(precision, count, input_, array);
  const Domain domain = found->second;
  if (domain.kind == Domain::Kind::whole) {
    return random_integers(precision, count, static_cast<int>(domain.least),
                           static_cast<int>(domain.most), array);
  }
  if (domain.kind == Domain::Kind::uniform) {
    return mapped(random_array(precision, count, Distribution::positive, array), precision,
                  [=](double unit) { return domain.least + unit * (domain.most - domain.least); });
  }
  return mapped(random_array(precision, count, input_, array), precision,
                [](double value) { return std::abs(value); });
}

Trial Expression::make_trial(std::string name, std::vector<HostArray> inputs,
                             std::size_t period) const {
  const Reference reference(program, precision, period, inputs);
  return {.name = std::move(name),
          .inputs = std::move(inputs),
          .check = [reference](const HostArray& output) { return reference.check(output); }};
}

Variant without_elementwise(Variant variant) {
  variant.solves = [solves = variant.solves](const Problem& problem) {
    return solves(problem) && dynamic_cast<const Elementwise*>(&problem) == nullptr;
  };
  return variant;
}

}  // namespace ladder::expression
