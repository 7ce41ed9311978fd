#pragma once

#include "bench/rows.hpp"

namespace ladder {

// What a reader needs to know before comparing these rows' times with any others.
Context describe_run(const Settings& settings, const std::vector<Row>& rows);

}  // namespace ladder
