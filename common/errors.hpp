#pragma once

#include <stdexcept>
#include <string>

namespace ladder {

// The user asked for something that cannot be done. Exit status 2.
struct BadRequest : std::runtime_error {
  using runtime_error::runtime_error;
};

// A kernel's output failed its check. Exit status 1.
struct WrongResult : std::runtime_error {
  using runtime_error::runtime_error;
};

// A compiler, driver or vendor library reported a failure. Exit status 1.
struct DeviceFault : std::runtime_error {
  using runtime_error::runtime_error;
};

// Calls `action`, and puts `place` before the message of any BadRequest.
template <class Action>
auto with_context(const std::string& place, Action action) {
  try {
    return action();
  } catch (const BadRequest& refusal) {
    throw BadRequest(place + ": " + refusal.what());
  }
}

}  // namespace ladder
