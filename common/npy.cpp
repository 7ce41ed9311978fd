#include "common/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>

#include "common/bulk_memory.hpp"
#include "common/errors.hpp"
#include "common/names.hpp"
#include "common/numbers.hpp"
#include "common/regex.hpp"
#include "common/text_file.hpp"

namespace ladder {

NpyMatrix::NpyMatrix(std::string path) : path_(std::move(path)) {
  note_as_read(path_);
  with_context(path_, [this] {
    std::error_code fault;
    const std::size_t file_bytes = std::filesystem::file_size(path_, fault);
    if (fault) throw BadRequest(fault.message());
    std::ifstream file(path_, std::ios::binary);
    if (!file) throw BadRequest(std::strerror(errno));

    std::string start(8, '\0');  // the magic string and the version
    file.read(start.data(), 8);
    if (start.starts_with("PK")) throw BadRequest("it is an archive: save each with numpy.save()");
    if (!start.starts_with("\x93NUMPY") || start[6] > 3) throw BadRequest("it is not a .npy file");
    std::uint32_t header_bytes = 0;
    file.read(reinterpret_cast<char*>(&header_bytes), start[6] == 1 ? 2 : 4);
    std::string header(std::min(header_bytes, 1U << 16), '\0');
    if (!file.read(header.data(), std::ssize(header))) throw BadRequest("its header is cut short");
    offset_ = file.tellg();
    parse_header(header);

    const std::size_t values = (file_bytes - offset_) / element_bytes(stored_);
    if (values / rows < columns) {
      throw BadRequest(
          fmt::format("it is cut short: {} values for {} by {}", values, rows, columns));
    }
  });
}

// A Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
void NpyMatrix::parse_header(const std::string& header) {
  const auto field = [&](const std::string& name, const std::string& value) {
    const auto match = Regex(name + "['\"]\\s*:\\s*" + value).search(header);
    if (match.empty()) throw BadRequest(fmt::format("its header has no plain '{}'", name));
    return match[1];
  };
  const std::map<std::string, Precision> types{
      {"<f2", Precision::f16}, {"<f4", Precision::f32}, {"<f8", Precision::f64}};
  const std::string type = field("descr", "['\"]([^'\"]*)");
  if (!types.contains(type)) {
    throw BadRequest(fmt::format("it holds '{}': save it with .astype(numpy.float32)", type));
  }
  stored_ = types.at(type);
  column_major = field("fortran_order", "(True|False)") == "True";

  const std::string shape = field("shape", "\\(([^)]*)\\)");
  const auto sides = Regex("^ *([0-9]+)L? *, *([0-9]+)L? *,? *$").search(shape);
  if (sides.empty()) throw BadRequest(fmt::format("its shape is ({}), not two numbers", shape));
  rows = parse_number<std::size_t>(sides[1], 0, SIZE_MAX);
  columns = parse_number<std::size_t>(sides[2], 0, SIZE_MAX);
  if (rows == 0 || columns == 0)
    throw BadRequest(fmt::format("it is empty: its shape is ({})", shape));
}

HostArray NpyMatrix::read(Precision precision) const {
  HostArray stored(rows * columns * element_bytes(stored_));
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset_));
  if (!file.read(stored.as<char>().data(), static_cast<std::streamsize>(stored.bytes()))) {
    throw BadRequest(fmt::format("cannot read '{}' to its end", path_));
  }
  if (precision == stored_) return stored;
  HostArray rounded(rows * columns * element_bytes(precision));
  with_element(stored_, [&]<class From>() {
    with_element(precision, [&]<class To>() {
      std::ranges::transform(stored.as<From>(), rounded.as<To>().begin(), [&](double value) {
        const auto near = static_cast<To>(value);
        if (std::isfinite(value) && std::isinf(static_cast<double>(near)))
          throw BadRequest(
              fmt::format("{}: {} is too large for {}", path_, value, name_of(precision)));
        return near;
      });
    });
  });
  return rounded;
}

std::uint64_t NpyMatrix::hash() const { return hash_in_parallel(read(stored_).as()); }

}  // namespace ladder
