// One piece of work to be checked and timed: an operation at one shape and precision.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "common/host_array.hpp"
#include "common/precision.hpp"

namespace ladder {

using Shape = std::vector<std::size_t>;  // {M, N, K}, {rows, columns} or {N}
using Counters = std::map<std::string, double>;

// One set of inputs, with the check of the output that belongs to them.
struct Trial {
  std::string name;  // for messages: "small integers"
  std::vector<HostArray> inputs;
  HostArray initial_output;  // only where the problem reads its output
  // Throws WrongResult with the first bad element; returns `error` and `result` where they apply.
  std::function<Counters(const HostArray& output)> check;
};

// What a problem needs, known without allocating anything.
struct Footprint {
  std::vector<std::size_t> input_bytes;
  std::size_t output_bytes = 0;
  bool reads_output = false;
  std::size_t host_bytes = 0;  // the most that trials() holds at once, references included
  bool is_transfer = false;    // the launch itself carries the output's bytes to or from the host

  std::size_t device_bytes() const {
    return std::reduce(input_bytes.begin(), input_bytes.end(), output_bytes);
  }
};

class Problem {
 public:
  Problem(std::string title, Precision precision, Shape shape)
      : title(std::move(title)), precision(precision), shape(std::move(shape)) {}
  virtual ~Problem() = default;

  virtual double flops() const { return 0; }
  virtual Footprint footprint() const = 0;
  // A variant must pass them all, and is timed on the last.
  virtual std::vector<Trial> trials() const = 0;

  std::string title;  // Op[.flavour]
  Precision precision;
  Shape shape;
};

}  // namespace ladder
