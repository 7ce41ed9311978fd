// Running a program as a user does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ladder::test {

struct Outcome {
  int status = 0;  // as a shell gives it: 128 and the signal's number, if one ended the program
  std::string out;
  std::string err;
};

// The first word is looked up in PATH; start with "env" to set variables.
Outcome run(std::vector<std::string> command);

Outcome run_bench(std::vector<std::string> arguments);

// A path in a folder that is removed when the tests end.
std::filesystem::path scratch_path(const std::string& name);

// Returns the file's scratch_path().
std::string write_scratch(const std::string& name, const std::string& text);

std::string read_file(const std::filesystem::path& path);

}  // namespace ladder::test
