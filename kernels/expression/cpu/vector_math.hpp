// Tells the compiler of glibc's vector math library, libmvec, which <cmath> does only under
// -ffast-math. Elsewhere these functions run on one element at a time.
#pragma once

#include <cmath>

#if defined(__x86_64__) && __GLIBC_MINOR__ >= 35 && __has_attribute(simd)
#define LADDER_VECTORISED(name)                                \
  extern "C" [[gnu::simd("notinbranch")]] decltype(name) name; \
  extern "C" [[gnu::simd("notinbranch")]] decltype(name##f) name##f;

LADDER_VECTORISED(cos)
LADDER_VECTORISED(erf)
LADDER_VECTORISED(exp)
LADDER_VECTORISED(log)
LADDER_VECTORISED(pow)
LADDER_VECTORISED(sin)
LADDER_VECTORISED(tanh)
#endif
