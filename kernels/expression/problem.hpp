// An expression over arrays of one length.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernels/expression/language/program.hpp"
#include "kernels/inputs.hpp"
#include "kernels/problem.hpp"
#include "kernels/variant.hpp"

namespace ladder::expression {

// What an array holds, where the chosen distribution does not suit it.
struct Domain {
  enum class Kind {
    magnitudes,  // of the chosen distribution
    whole,       // numbers from `least` to `most`
    uniform,     // from `least` to `most`
  };

  Kind kind = Kind::magnitudes;
  double least = 0;
  double most = 0;
};

struct Formula {
  bool is_by_rows() const { return written.reduces() || !row_vectors.empty(); }

  std::string title;
  Program written;                        // as parsed
  std::map<std::string, Domain> domains;  // by the array's name
  std::set<std::string> row_vectors;      // arrays that all rows share
};

class Expression : public Problem {
 public:
  Expression(Formula formula, Precision precision, std::size_t count,
             Distribution input = Distribution::uniform);

  // One for each operation that is left once repeats are shared.
  double flops() const override;
  std::optional<double> arithmetic_seconds(Device& device) const override;
  Footprint footprint() const override;
  std::vector<Trial> trials() const override;

  Program program;  // as written, but for its constants, which are folded
  std::size_t count;

 private:
  HostArray draw(std::size_t array) const;
  Trial make_trial(std::string name, std::vector<HostArray> inputs, std::size_t period) const;

  std::map<std::string, Domain> domains_;
  Distribution input_;
};

// A single operator, which leaves nothing to fuse.
class Elementwise : public Expression {
 public:
  using Expression::Expression;
};

// For a rung that only fuses.
Variant without_elementwise(Variant variant);

}  // namespace ladder::expression
