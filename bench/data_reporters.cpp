#include "bench/data_reporters.hpp"

#include <cmath>

#include "common/errors.hpp"

namespace ladder {
namespace {

void flush_or_refuse(std::ostream& out) {
  if (!out.flush()) throw BadRequest("the results could not be written: is the disk full?");
}

}  // namespace

JsonReporter::JsonReporter(bool to_file) : to_file_(to_file) {
  library_.SetOutputStream(&pending_);
}

bool JsonReporter::ReportContext(const Context& context) {
  library_.ReportContext(context);
  write_pending();
  return true;
}

void JsonReporter::ReportRuns(const std::vector<Run>& runs) {
  std::vector<Run> finite = runs;
  for (Run& run : finite) {
    std::erase_if(run.counters,
                  [](const auto& counter) { return !std::isfinite(counter.second.value); });
  }
  library_.ReportRuns(finite);
  write_pending();
}

void JsonReporter::Finalize() {
  library_.Finalize();
  flush_or_refuse(GetOutputStream() << pending_.str());
}

// The closing brackets go out in the same write as the rows, and the next rows overwrite them.
void JsonReporter::write_pending() {
  std::ostream& out = GetOutputStream();
  const std::streamoff start = to_file_ ? std::streamoff(out.tellp()) : -1;
  const std::streamoff length = pending_.tellp();
  const bool can_seek = start >= 0;
  if (can_seek) library_.Finalize();
  flush_or_refuse(out << pending_.str());
  if (can_seek) out.seekp(start + length);
  pending_.str("");
}

void CsvReporter::ReportRuns(const std::vector<Run>& runs) {
  runs_.insert(runs_.end(), runs.begin(), runs.end());
}

void CsvReporter::Finalize() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  benchmark::CSVReporter library;
#pragma GCC diagnostic pop
  library.SetOutputStream(&GetOutputStream());
  library.ReportRuns(runs_);
  flush_or_refuse(GetOutputStream());
}

}  // namespace ladder
