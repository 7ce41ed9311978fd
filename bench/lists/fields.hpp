// What a list's headings and cells mean.
#pragma once

#include <set>

#include "bench/lists/entry.hpp"
#include "kernels/gemm/descriptor.hpp"

namespace ladder::lists {

// Lower case, with only its letters and digits: "Trans A" is "transa".
std::string folded(const std::string& text);

// Such as "trans_a" for "Transpose A"; empty if it means nothing to a GEMM. A few headings count
// only if their column has the right kind of cell.
std::string field_of(const std::string& heading, const std::string& cell = {});

struct Listed {
  gemm::Descriptor gemm;  // in the list's own order of storage
  bool trans_c = false;
  std::set<std::string> types;
  std::string lacking;  // an activation or a call that there is no kernel for
  std::size_t calls = 1;
  std::string layer;
};

// `gemm` has what the entry leaves unsaid. Throws BadRequest, naming the column.
Listed interpret(const Entry& entry, const gemm::Descriptor& gemm);

}  // namespace ladder::lists
