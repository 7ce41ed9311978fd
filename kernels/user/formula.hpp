// The arithmetic in a kernel file's pragmas. It is the language of --expr, on scalars.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/expression/language/parser.hpp"

namespace ladder::user {

using Values = expression::Scalars;

// Splits at the commas that are outside brackets.
std::vector<std::string> split_formulas(std::string_view text);

// Throws BadRequest for bad syntax, or a name that has no value.
double evaluate(const std::string& formula, const Values& values);

}  // namespace ladder::user
