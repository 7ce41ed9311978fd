#include "bench/crash_notice.hpp"

#include <unistd.h>

#include <csignal>

namespace ladder {
namespace {

std::string notice;

void report_crash(int /*signal*/) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  _exit(1);
}

}  // namespace

void name_on_crash(const std::string& row) {
  notice = row + " crashed on a bad memory access. The rows before it are saved.\n";
  for (const int signal : {SIGSEGV, SIGBUS}) std::signal(signal, report_crash);
}

}  // namespace ladder
