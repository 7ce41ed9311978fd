#pragma once

#include <benchmark/benchmark.h>

#include "bench/rows.hpp"

namespace ladder {

// The few columns that a person needs, within 120 characters.
class ConsoleReporter : public benchmark::BenchmarkReporter {
 public:
  ConsoleReporter(const std::vector<Row>& rows, ladder::Context context, bool one_time_unit,
                  bool colour);

  bool ReportContext(const Context& /*library_context*/) override;
  void ReportRuns(const std::vector<Run>& runs) override;

 private:
  ladder::Context context_;
  std::size_t row_count_;
  bool one_time_unit_;
  bool colour_;
  std::size_t name_width_ = 0;
  std::set<std::string> reported_;
};

}  // namespace ladder
