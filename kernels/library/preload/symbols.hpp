// Finding the vendor's functions, behind those of the same names here.
#pragma once

#include "kernels/library/preload/once.hpp"

namespace ladder::preload {

// From any other library that the process has loaded, or null.
void* find_elsewhere(const char* name);

// The same, but with none it ends the process, as the dynamic linker would have.
void* require_elsewhere(const char* name);

}  // namespace ladder::preload

// The vendor's function of that name, which is looked up when it is first called.
#define VENDOR(name)                                                                     \
  [](auto... arguments) {                                                                \
    void* const found =                                                                  \
        ladder::preload::once([] { return ladder::preload::require_elsewhere(#name); }); \
    return reinterpret_cast<decltype(&(name))>(found)(arguments...);                     \
  }
