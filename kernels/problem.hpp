// One piece of work to be checked and timed: an operation at one shape and precision.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "common/host_array.hpp"
#include "common/precision.hpp"

namespace ladder {

class Device;

using Shape = std::vector<std::size_t>;  // {[batch,] M, N, K}, {rows, columns} or {N}
using Counters = std::map<std::string, double>;

// Throws WrongResult with the first bad element; returns `error` and `result` where they apply.
using Check = std::function<Counters(const HostArray& output)>;

struct ByteRange {
  std::size_t first;
  std::size_t size;
};

// One set of inputs, with the check of the output that belongs to them.
struct Trial {
  std::string name;  // for messages: "small integers"
  std::vector<HostArray> inputs;
  HostArray initial_output;  // only where the problem reads its output
  Check check;
  std::vector<ByteRange> padding;  // of the output: it must stay as it was
};

// What a problem needs, known without allocating anything.
struct Footprint {
  std::vector<std::size_t> input_bytes;
  std::size_t output_bytes = 0;
  bool reads_output = false;
  std::size_t host_bytes = 0;  // the most that trials() holds at once, references included
  // Of a row of each input, then of the output, where they are matrices.
  std::vector<std::size_t> row_bytes;
  // In the same order, what need not be touched, where there can be any.
  std::vector<std::size_t> padding_bytes;

  std::size_t device_bytes() const {
    return std::reduce(input_bytes.begin(), input_bytes.end(), output_bytes);
  }
  Footprint without_padding() const {
    Footprint bare = *this;
    for (std::size_t i = 0; i < padding_bytes.size(); ++i)
      (i < input_bytes.size() ? bare.input_bytes[i] : bare.output_bytes) -= padding_bytes[i];
    return bare;
  }
};

class Problem {
 public:
  Problem(std::string title, Precision precision, Shape shape)
      : title(std::move(title)), precision(precision), shape(std::move(shape)) {}
  virtual ~Problem() = default;

  virtual double flops() const { return 0; }
  virtual std::size_t bytes_moved() const {
    const Footprint sizes = footprint().without_padding();
    return sizes.device_bytes() + (sizes.reads_output ? sizes.output_bytes : 0);
  }
  // It measures a limit of the machine. So it has no ceiling, and no transfers to time.
  virtual bool is_yardstick() const { return false; }
  // The least time for arithmetic that the multiply-add peak would misjudge, measured on a device.
  virtual std::optional<double> arithmetic_seconds(Device& /*device*/) const {
    return std::nullopt;
  }
  virtual Footprint footprint() const = 0;
  // A variant must pass them all, and is timed on the last. That one's initial output repeats its
  // first repeat_period bytes, so that restoring it reads next to nothing.
  virtual std::vector<Trial> trials() const = 0;

  // Where this problem's options would hide a fault, one with the same footprint that shows it.
  struct Twin {
    std::shared_ptr<const Problem> problem;
    std::string difference;  // for messages: "with alpha 1"
  };
  virtual std::optional<Twin> twin() const { return std::nullopt; }

  std::string title;  // Op[.flavour]
  Precision precision;
  Shape shape;
  std::size_t calls = 0;  // in the list that it came from, if any
  std::string details;    // that a plan depends on and the name leaves out: " lda=1024"
  std::function<std::string()> digest;  // of the user's own data, if it runs on any
};

}  // namespace ladder
