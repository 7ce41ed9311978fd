#pragma once

#include <string>

namespace ladder {

// On a CPU, a kernel's stray access is a signal. From here on it ends the program as any device
// fault does, with status 1 and the name of this row.
void name_on_crash(const std::string& row);

}  // namespace ladder
