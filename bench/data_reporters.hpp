// Google Benchmark's JSON and CSV reporters, made safe to rely on.
#pragma once

#include <benchmark/benchmark.h>

#include <sstream>

namespace ladder {

// Leaves out counters that are not finite, which JSON cannot hold. In a file, the text is complete
// after every row, so that no crash or Ctrl-C can cut it off.
class JsonReporter : public benchmark::BenchmarkReporter {
 public:
  explicit JsonReporter(bool to_file);

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  void write_pending();

  bool to_file_;
  benchmark::JSONReporter library_;
  std::ostringstream pending_;
};

// Holds the rows until the end, because the library aborts on a counter that the first row lacks.
class CsvReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  std::vector<Run> runs_;
};

}  // namespace ladder
