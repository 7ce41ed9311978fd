#include "bench/lists/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "bench/cli/shape_text.hpp"
#include "common/names.hpp"
#include "common/numbers.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"

namespace ladder::lists {
namespace {

using Words = std::map<std::string, std::string, std::less<>>;

// From each spelling to its meaning.
Words spellings(std::initializer_list<std::pair<const char*, const char*>> meanings) {
  Words words;
  for (const auto& [meaning, all] : meanings) {
    for (const std::string& spelling : split(all, ' ')) words[spelling] = meaning;
  }
  return words;
}

const Words headings = spellings(
    {{"m", "m sizem"},
     {"n", "n sizen"},
     {"k", "k sizek"},
     {"batch", "batch batches batchcount batchsize bs"},
     {"trans_a", "transa transposea transposeda ta at atrans atranspose atransposed opa"},
     {"trans_b", "transb transposeb transposedb tb bt btrans btranspose btransposed opb"},
     {"trans", "trans transab transpose transposes"},
     {"type",
      "dtype datatype precision atype btype ctype typea typeb typec adtype bdtype cdtype "
      "dtypea dtypeb dtypec indtype outdtype inputtype outputtype inputdtype outputdtype"},
     {"math", "computetype mathmode"},
     {"bias", "bias hasbias usebias withbias biasvector"},
     {"activation", "activation activationtype act"},
     {"alpha", "alpha"},
     {"beta", "beta"},
     {"lda", "lda"},
     {"ldb", "ldb"},
     {"ldc", "ldc"},
     {"stride_a", "stridea batchstridea"},
     {"stride_b", "strideb batchstrideb"},
     {"stride_c", "stridec batchstridec"},
     {"count", "count calls callcount numcalls ncalls occurrences freq frequency"},
     {"layer", "layer layername name uniquename op opname label tag"}});

const Words types = spellings({{"f32", "f32 f32r fp32 float float32 s single r32f"},
                               {"f64", "f64 f64r fp64 double float64 d r64f"},
                               {"f16", "f16 f16r fp16 half float16 h r16f"},
                               {"bf16", "bf16 bf16r bfloat16 r16bf"},
                               {"tf32", "tf32 tfloat32 xf32 xf32r"}});

const Words truths = spellings({{"no", "0 n no f false none notrans cublasopn"},
                                {"yes", "1 t yes y true c trans cublasopt cublasopc"}});

// A spreadsheet may write 768 as 768.0 or 768,00. But 1.000 may be a thousand, so it is left alone.
std::string without_zero_decimals(const std::string& cell) {
  const std::size_t point = cell.find_last_not_of('0');
  const bool has_point = point != std::string::npos && (cell[point] == '.' || cell[point] == ',');
  return has_point && cell.size() - point != 4 ? cell.substr(0, point) : cell;
}

std::size_t whole_in(const std::string& cell, std::size_t least, std::size_t most) {
  std::string number = without_zero_decimals(cell);
  if (number.find_first_of("eE") != std::string::npos) {
    std::ranges::replace(number, ',', '.');
  } else if (number.find_first_of(".,' ") != std::string::npos) {
    throw BadRequest(
        fmt::format("'{}' must be plain digits, with no decimals or thousands separator", cell));
  }
  return parse_size(number, least, most);
}

double factor_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parse_number(cell, -gemm::largest_factor, gemm::largest_factor);
}

bool truth_in(const std::string& cell) {
  const auto found = truths.find(folded(without_zero_decimals(cell)));
  if (found == truths.end() || cell.find_first_of("-.,") < without_zero_decimals(cell).size())
    throw BadRequest(fmt::format("'{}' is not 0 or 1, N or T, no or yes, false or true", cell));
  return found->second == "yes";
}

// Ours under our own names, and any other as it is written.
std::string type_in(const std::string& cell) {
  static const Regex library("^(torch|numpy|np|jnp|cuda|hip)");
  const auto found = types.find(library.replace(folded(cell), ""));
  return found != types.end() ? found->second : cell;
}

bool is_pair_of_transposes(const std::string& cell) {
  const std::string word = folded(cell);
  return word.size() == 2 && word.find_first_not_of("nt") == std::string::npos;
}

void set_activation(Listed& to, const std::string& cell) {
  // A dash is folded to the empty spelling.
  static const Words known = spellings({{"none", " none no na false 0 identity linear"},
                                        {"relu", "relu"},
                                        {"gelu", "gelu gelutanh gelunew"}});
  const auto found = known.find(folded(cell));
  if (found == known.end())
    to.lacking = cell;
  else
    to.gemm.activation = parse_name<gemm::Activation>(found->second);
}

// The CUTLASS profiler gives each matrix its type and order, as in "f16:column".
void set_matrix(Listed& to, char matrix, const std::string& cell) {
  const std::vector<std::string> parts = split(cell, ':');
  if (parts.size() != 2 || (parts[1] != "row" && parts[1] != "column"))
    throw BadRequest(fmt::format("'{}' is not TYPE:row or TYPE:column", cell));
  if (parts[0] != "void") to.types.insert(type_in(parts[0]));
  (matrix == 'a'   ? to.gemm.trans_a
   : matrix == 'b' ? to.gemm.trans_b
                   : to.trans_c) = parts[1] == "column";
}

// What a compute type or a math mode rounds float32 to; or else, the type that it is.
std::string type_of_math(const std::string& cell) {
  const std::string word = folded(cell);
  if (word.contains("tf32") || word.contains("xf32") || word == "1") return "tf32";  // rocBLAS's 1
  if (word.ends_with("fast16bf")) return "bf16";
  if (word.ends_with("fast16f") || word == "cublastensoropmath") return "f16";
  return types.contains(type_in(word)) ? type_in(word) : "";
}

void set_field(Listed& to, const std::string& field, const std::string& cell) {
  gemm::Descriptor& gemm = to.gemm;
  const auto size = [&](std::size_t least) {
    return whole_in(cell, least, gemm::largest_dimension);
  };
  const auto storage = [&]() -> gemm::Storage& {
    return field.ends_with('a')   ? gemm.a_storage
           : field.ends_with('b') ? gemm.b_storage
                                  : gemm.c_storage;
  };
  if (field == "m") gemm.m = size(1);
  if (field == "n") gemm.n = size(1);
  if (field == "k") gemm.k = size(0);
  if (field == "bias")
    gemm.bias = !cell.empty() && (std::isdigit(cell[0] & 0x7F) != 0 ? size(0) > 0 : truth_in(cell));
  if (cell.empty()) return;
  if (field == "batch") gemm.batch = size(1);
  if (field == "trans_a") gemm.trans_a = truth_in(cell);
  if (field == "trans_b") gemm.trans_b = truth_in(cell);
  if (field == "trans") {
    if (!is_pair_of_transposes(cell))
      throw BadRequest(fmt::format("'{}' is not NN, NT, TN or TT", cell));
    gemm.trans_a = folded(cell)[0] == 't';
    gemm.trans_b = folded(cell)[1] == 't';
  }
  if (field == "type") to.types.insert(type_in(cell));
  if (field.starts_with("matrix")) set_matrix(to, field.back(), cell);
  if (field == "activation") set_activation(to, cell);
  if (field == "alpha") gemm.alpha = factor_in(cell);
  if (field == "beta") gemm.beta = factor_in(cell);
  if (field.starts_with("ld")) storage().stride = size(0);
  if (field.starts_with("stride")) storage().batch_stride = whole_in(cell, 0, gemm::longest_buffer);
  if (field == "count") to.calls = whole_in(cell, 0, 1'000'000'000'000);
  if (field == "layer" && to.layer.empty()) to.layer = cell;
}

}  // namespace

std::string folded(const std::string& text) {
  std::string word;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) word += static_cast<char>(std::tolower(letter));
  }
  return word;
}

std::string field_of(const std::string& heading, const std::string& cell) {
  // hipblaslt-bench's header starts with a solution's number, as in "[0]:transA".
  const std::string word =
      folded(heading.ends_with("transA") && heading[0] == '[' ? "transA" : heading);
  if (const auto found = headings.find(word); found != headings.end()) return found->second;
  if ((word == "a" || word == "b" || word == "c") &&
      (cell.ends_with(":row") || cell.ends_with(":column")))
    return "matrix_" + word;
  static const Regex a_number("^[0-9][0-9.,]*([eE][+]?[0-9]+)?$");
  if (word == "b" && !a_number.search(cell).empty()) return "batch";
  if (word == "layout" && is_pair_of_transposes(cell)) return "trans";
  static const Regex a_type("^(torch)?((b|mx|nv)?(f|fp|float|u?int|i)|e[0-9]m|w[0-9]+a)[0-9]");
  if (word == "type" && cell.size() > 1 &&
      (types.contains(type_in(cell)) || !a_type.search(folded(cell)).empty()))
    return "type";
  return "";
}

Listed interpret(const Entry& entry, const gemm::Descriptor& gemm) {
  Listed listed{.gemm = gemm, .lacking = entry.other_call};
  std::string math;
  for (const Cell& cell : entry.cells) {
    const std::string& field = cell.field;
    if (field.empty() || (field == "layer" && !cell.text)) continue;
    if (!cell.text) throw BadRequest("it ends before column " + field);
    with_context("column " + field, [&] { set_field(listed, field, *cell.text); });
    if (field == "math" && math.empty()) math = type_of_math(*cell.text);
  }
  if (listed.types.empty() && !math.empty()) listed.types = {math};
  if (listed.types == std::set<std::string>{"f32"} && !math.empty()) {
    if (math == "tf32") listed.types.clear();
    listed.types.insert(math);
  }
  return listed;
}

}  // namespace ladder::lists
