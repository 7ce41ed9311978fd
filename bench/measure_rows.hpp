#pragma once

#include "bench/rows.hpp"

namespace ladder {

// Runs the rows under Google Benchmark. False if any of them failed.
bool measure_rows(const Settings& settings, const std::vector<Row>& rows);

}  // namespace ladder
