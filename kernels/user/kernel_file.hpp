// A user's kernel: its source, and what its signature and `#pragma ladder` lines say of it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "common/kernel.hpp"
#include "kernels/user/formula.hpp"
#include "kernels/user/signature.hpp"

namespace ladder::user {

struct Pragma {
  std::string place;  // "file, line 3"
  std::vector<std::string> formulas;
};

struct KernelFile {
  Signature signature;
  std::string name;  // fit for a row's name
  bool is_cuda = false;
  std::string text;                         // without the pragmas, and numbered as the file is
  std::vector<Defines> tunings{Defines{}};  // every combination of the listed values
  std::multimap<std::string, Pragma> pragmas;

  // `values` holds the problem's sizes and one tuning. These throw BadRequest for a bad formula.
  bool is_allowed(const Values& values) const;
  Grid grid(const Values& values) const;
};

// Throws BadRequest, naming the line at fault.
KernelFile read_kernel_file(const std::filesystem::path& path);

}  // namespace ladder::user
