#include "bench/cli/plan_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

#include "common/names.hpp"
#include "common/text.hpp"

namespace ladder {
namespace {

// Keeps other runs from changing a file meanwhile. It locks the folder, as writing replaces the
// file.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& file)
      : descriptor_(
            open(weakly_canonical(absolute(file)).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

std::string plan_key(const Row& row) { return row.name + row.problem->details; }

PlanFile::PlanFile(std::filesystem::path path, Machine& machine)
    : path_(std::move(path)), entries_(read_plans(path_)) {
  for (const auto& [key, entry] : entries_) {
    const std::string backend = split(key, '/')[1];
    const DeviceInfo* here = machine.device(parse_name<Backend>(backend));
    if (here != nullptr && device_text(*here) == entry.device) continue;
    throw BadRequest(fmt::format("'{}' has plans for another device: {}, where {} has {}",
                                 path_.string(), entry.device, backend,
                                 here != nullptr ? device_text(*here) : "none"));
  }
}

PlanFile PlanFile::to_write(const std::filesystem::path& path, Machine& machine) {
  const FolderLock lock(path);
  std::error_code absent;
  if (exists(path, absent) && !is_regular_file(path))
    throw BadRequest(fmt::format("'{}' is not a file", path.string()));
  if (!exists(path, absent) || is_empty(path)) {
    if (!(std::ofstream(path) << plans_heading << '\n' << std::flush))
      throw BadRequest(fmt::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
  }
  return {canonical(path), machine};
}

bool PlanFile::apply_to(Row& row) const {
  const auto found = entries_.find(plan_key(row));
  if (found == entries_.end()) return false;
  const std::string& plan = found->second.plan;
  const auto& list = row.variant->candidates;
  if (!list || !std::ranges::contains(list(*row.problem, *row.device), plan, &Candidate::label)) {
    throw BadRequest(
        fmt::format("{} has no plan '{}': --list-plans shows those that it has", row.name, plan));
  }
  row.plan = plan;
  return true;
}

void PlanFile::store(const Row& row) {
  const FolderLock lock(path_);
  entries_ = read_plans(path_);  // another run may have added to it
  entries_[plan_key(row)] = {device_text(*row.device), row.plan};
  write();
}

void PlanFile::write() const {
  const std::filesystem::path draft = fmt::format("{}.{}", path_.string(), getpid());
  std::ofstream file(draft);
  file << plans_heading << '\n';
  for (const auto& [key, entry] : entries_)
    file << fmt::format("{}\t{}\t{}\n", key, entry.device, entry.plan);
  file.close();
  chmod(draft.c_str(), std::to_underlying(status(path_).permissions()));
  if (file && std::rename(draft.c_str(), path_.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  throw BadRequest(fmt::format("cannot write '{}': {}", path_.string(), cause));
}

}  // namespace ladder
