// The flags and suites of Elementwise and Expression, and the flags of Rows.
#include "kernels/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>

#include "common/notice.hpp"
#include "common/numbers.hpp"
#include "common/text.hpp"
#include "kernels/expression/explain.hpp"
#include "kernels/expression/formulas.hpp"
#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/language/scanner.hpp"
#include "kernels/expression/rows/suites.hpp"

namespace ladder::expression {
namespace {

std::vector<Shape> suite_lengths(Suite suite) {
  switch (suite) {
    case Suite::quick:
      return {{1'000}, {1'000'000}};
    case Suite::standard:
    case Suite::sweep:
      return {{10'000'000}};
    case Suite::large:
      return {{100'000'000}};
    case Suite::scaling:
      break;
  }
  return {{1'000}, {10'000}, {100'000}, {1'000'000}, {10'000'000}, {100'000'000}};
}

// A length of the user's own gets every row, as the standard suite does, or the sweep's.
Suite selection(const Request& request) {
  return !request.names_shapes() || request.suite == Suite::sweep ? request.suite : Suite::standard;
}

std::vector<Op> suite_operators(Suite suite) {
  if (suite == Suite::sweep) return {};
  if (suite == Suite::large) return {Op::add, Op::sub, Op::mul, Op::div};
  if (suite != Suite::standard) return {Op::add};
  std::vector<Op> all;
  for (const Operator& entry : operators) {
    if (entry.binding != Binding::internal) all.push_back(entry.id);
  }
  return all;
}

std::vector<Formula> suite_formulas(Suite suite, std::uint32_t seed) {
  if (suite == Suite::sweep) return random_formulas(seed);
  if (suite == Suite::quick || suite == Suite::scaling) return {long_expression()};
  return {long_expression(), gelu(), black_scholes()};
}

// A value is any expression of numbers and earlier scalars.
void define_scalar(std::string_view definition, Scalars& scalars) {
  const std::size_t equals = definition.find('=');
  if (equals == std::string_view::npos) throw BadRequest("write it as NAME=VALUE");
  const Program name = parse(definition.substr(0, equals));
  if (name.nodes.size() != 1 || name.arrays.empty()) throw BadRequest("expected a name before '='");
  const Program value = parse(definition.substr(equals + 1), scalars);
  if (value.reduces()) throw BadRequest("a scalar has no row to reduce");
  if (!value.arrays.empty()) {
    throw BadRequest(
        fmt::format("'{}' is neither a number nor an earlier scalar", value.arrays[0]));
  }
  scalars[name.arrays[0]] = fold_constants(value, Precision::f64).nodes.back().value;
}

// A misspelt scalar would silently leave the intended name an array.
void note_unused(Scalars scalars, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    for (Scanner scanner(text); !scanner.peek().text.empty();)
      scalars.erase(std::string(scanner.take().text));
  }
  for (const auto& [name, value] : scalars) notice("--let: '{}' is not in the expression\n", name);
}

std::set<std::string> row_vector_names(const std::vector<std::string>& lists) {
  std::set<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string& name : split(list, ',')) names.emplace(trim(name));
  }
  return names;
}

std::vector<Formula> custom_formulas(const Request& request) {
  const auto values = [&](const std::string& flag) {
    return request.options.contains(flag) ? request.options.at(flag) : std::vector<std::string>{};
  };
  Scalars scalars;
  for (const std::string& definition : values("let")) {
    if (values("expr").empty()) throw BadRequest("--let sets a scalar of --expr, which is missing");
    naming_flag("let", [&] { define_scalar(definition, scalars); });
  }
  std::vector<Formula> formulas;
  const std::set<std::string> row_vectors = row_vector_names(values("row-vector"));
  std::set<std::string> unused = row_vectors;
  std::map<std::string, int> counts;
  for (const std::string& text : values("expr")) {
    Formula formula{.written = naming_flag("expr", [&] { return parse(text, scalars); })};
    for (const std::string& name : formula.written.arrays) {
      if (row_vectors.contains(name)) formula.row_vectors.insert(name);
      unused.erase(name);
    }
    formula.title = formula.is_by_rows() ? "Rows.custom" : "Expression.custom";
    if (const int count = ++counts[formula.title]; count > 1)
      formula.title += std::to_string(count);
    formulas.push_back(formula);
  }
  if (!unused.empty()) {
    throw BadRequest(fmt::format("--row-vector: '{}' is not an array of --expr", *unused.begin()));
  }
  note_unused(scalars, values("expr"));
  return formulas;
}

std::vector<Formula> chosen_formulas(const Request& request) {
  std::vector<Formula> formulas = custom_formulas(request);
  if (request.options.contains("random-expr")) {
    const auto seed = request.parse_option("random-expr", "", [](const std::string& text) {
      return parse_number<std::uint32_t>(text, 0, UINT32_MAX);
    });
    std::ranges::move(random_formulas(seed), std::back_inserter(formulas));
  }
  if (!formulas.empty()) return formulas;
  formulas = suite_formulas(selection(request), request.seed);
  std::ranges::move(suite_row_formulas(selection(request)), std::back_inserter(formulas));
  return formulas;
}

// To a user's own formula, a matrix is as long as it has elements.
std::vector<std::size_t> lengths(const Request& request) {
  std::vector<std::size_t> all;
  for (const Shape& shape : request.shapes_or(1, suite_lengths(request.suite)))
    all.push_back(shape[0]);
  if (!request.options.contains("expr")) return all;
  for (const Shape& shape : request.shapes_or(2, {})) {
    if (!std::ranges::contains(all, shape[0] * shape[1])) all.push_back(shape[0] * shape[1]);
  }
  return all;
}

template <class Kind>
Problems at_each_length(const std::vector<Formula>& formulas, const Request& request) {
  Problems all;
  for (const Precision precision : request.precisions) {
    for (const Formula& formula : formulas) {
      for (const std::size_t length : lengths(request))
        all.push_back(std::make_shared<Kind>(formula, precision, length, request.input));
    }
  }
  return all;
}

Problems elementwise_problems(const Request& request) {
  std::vector<Formula> formulas;
  for (const Op op : suite_operators(selection(request))) formulas.push_back(elementwise(op));
  return at_each_length<Elementwise>(formulas, request);
}

Problems expression_problems(const Request& request) {
  std::vector<Formula> flat;
  std::vector<Formula> by_rows;
  for (const Formula& formula : chosen_formulas(request))
    (formula.is_by_rows() ? by_rows : flat).push_back(formula);
  Problems all = at_each_length<Expression>(flat, request);
  std::ranges::move(row_problems(by_rows, request), std::back_inserter(all));
  return all;
}

std::optional<std::string> explanation(const Request& request) {
  if (!request.options.contains("explain")) return std::nullopt;
  std::vector<std::string> parts;
  for (const Precision precision : request.precisions) {
    if (precision != Precision::f32 && precision != Precision::f64) {
      throw BadRequest("--explain: expressions run in f32 or f64");
    }
    for (const Formula& formula : chosen_formulas(request)) {
      parts.push_back(explain(formula, precision, first_row_shape(request)));
    }
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

const bool elementwise_registered = add_operation({.order = 40, .problems = elementwise_problems});

const bool expression_registered = add_operation({
    .order = 41,
    .flags =
        {{.name = "expr",
          .example = "'a*b+sqrt(c)'",
          .help = "run only this expression, as Expression.custom or Rows.custom; can be repeated",
          .exclusive = true},
         {.name = "random-expr",
          .example = "1",
          .help = "run only 20 expressions of 3 to 200 operators, from this seed",
          .exclusive = true},
         {"let", "i=0.5", "make a name of --expr a scalar; can be repeated"},
         {"row-vector", "w,b", "make these arrays of --expr one row long, and shared by all rows"},
         {"explain", "", "show an expression's postfix form, operations and kernel, and stop"}},
    .problems = expression_problems,
    .answer = explanation,
});

}  // namespace
}  // namespace ladder::expression
