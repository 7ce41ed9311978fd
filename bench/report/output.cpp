#include "bench/report/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "common/errors.hpp"
#include "common/text_file.hpp"

namespace ladder {
namespace {

// To within a block, since memcmp is so much quicker than a loop over a long file.
std::size_t common_length(std::string_view first, std::string_view second) {
  constexpr std::size_t block = 4096;
  std::size_t length = 0;
  while (length + block <= first.size() &&
         second.substr(length).starts_with(first.substr(length, block))) {
    length += block;
  }
  return length;
}

}  // namespace

Output::Output() : name_("standard output"), descriptor_(dup(STDOUT_FILENO)) {}

Output::Output(const std::string& path) : name_('\'' + path + '\''), descriptor_(-1) {
  if (was_read(path)) throw BadRequest(fmt::format("--benchmark_out: {} is an input", name_));
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) &&
      std::filesystem::equivalent(path, "/dev/stdout", absent))
    throw BadRequest(fmt::format("--benchmark_out: {} is standard output too", name_));
  descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) refuse(errno);
  is_file_ = S_ISREG(status.st_mode);
  if (is_file_ && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw BadRequest(fmt::format("cannot write {}: another run is writing it", name_));
  }
}

Output::~Output() { close(descriptor_); }

void Output::update(const Text& text, bool is_last) {
  if (is_file_) {
    if (!text.body.empty()) replace(text.body + text.ending);
  } else if (is_last || text.only_grows) {
    write_at(text.body.substr(sent_) + (is_last ? text.ending : ""), 0);
    sent_ = text.body.size();
  }
}

// The part that needs new room goes first. If the disk is full, nothing has been overwritten.
void Output::replace(std::string document) {
  const off_t old_size = lseek(descriptor_, 0, SEEK_END);
  const std::size_t overlap = std::min<std::size_t>(old_size, document.size());
  try {
    write_at(std::string_view(document).substr(overlap), overlap);
  } catch (const BadRequest&) {
    [[maybe_unused]] const int status = ftruncate(descriptor_, old_size);
    throw;
  }
  const std::size_t same = common_length(held_, document);
  write_at(std::string_view(document).substr(same, overlap - same), same);
  if (ftruncate(descriptor_, static_cast<off_t>(document.size())) != 0) refuse(errno);
  held_ = std::move(document);
}

void Output::write_at(std::string_view bytes, std::size_t offset) const {
  if (is_file_) lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET);
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) refuse(errno);
    bytes.remove_prefix(written);
  }
}

void Output::refuse(int error) const {
  throw BadRequest(fmt::format("cannot write {}: {}", name_, std::strerror(error)));
}

}  // namespace ladder
