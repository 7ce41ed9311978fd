#include "kernels/library/preload/settings.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "kernels/library/preload/once.hpp"

namespace ladder::preload {
namespace {

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::string path_in(const char* name) {
  std::string path = variable(name);
  std::array<char, PATH_MAX> folder{};
  if (path.empty() || path.starts_with('/') || getcwd(folder.data(), folder.size()) == nullptr)
    return path;
  return folder.data() + ('/' + path);
}

bool forked = false;
thread_local bool holds_making = false;  // across a fork

// Before the program can change its folder, or fork.
[[gnu::constructor]] void start() {
  settings();
  pthread_atfork([] { holds_making = making.try_lock_for(patience); },
                 [] {
                   if (holds_making) making.unlock();
                 },
                 [] {
                   forked = true;
                   std::construct_at(&making);
                 });
}

}  // namespace

const Settings& settings() {
  static const auto& lasting =
      *new Settings{variable("KERNEL_LADDER_MATH"), path_in("KERNEL_LADDER_PLANS"),
                    path_in("KERNEL_LADDER_RECORD")};
  return lasting;
}

bool is_forked() { return forked; }

void complain(const std::string& text) {
  std::fprintf(stderr, "Kernel Ladder: %s.\n", text.c_str());
}

}  // namespace ladder::preload
