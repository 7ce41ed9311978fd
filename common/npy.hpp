// A matrix of floats in NumPy's .npy format.
#pragma once

#include <cstdint>
#include <string>

#include "common/host_array.hpp"
#include "common/precision.hpp"

namespace ladder {

// Failures are thrown as BadRequest.
class NpyMatrix {
 public:
  explicit NpyMatrix(std::string path);  // reads only the header

  // In the file's own order, rounded to the precision.
  HostArray read(Precision precision) const;
  std::uint64_t hash() const;  // of the values
  // Throws BadRequest if a value would round to infinity.
  void require_range(Precision precision) const {
    if (element_bytes(precision) < element_bytes(stored_)) read(precision);
  }

  std::size_t rows = 0;
  std::size_t columns = 0;
  bool column_major = false;

 private:
  void parse_header(const std::string& header);

  std::string path_;
  Precision stored_ = Precision::f32;
  std::size_t offset_ = 0;  // of the values
};

}  // namespace ladder
