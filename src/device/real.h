// The run's precision. A kernel file is compiled once for each. Host code is compiled once, and there `real`
// and `fixed` are void: it can pass their arrays on, but cannot read them in the wrong width by mistake.
#pragma once

#include "base/portable.h"

#if !defined(REAL_BITS)
typedef void real;
typedef void fixed;
#elif REAL_BITS == 32
typedef float real;
typedef int32_t fixed;           // an integer as wide as `real`
typedef uint32_t unsigned_fixed; // for sums that may wrap on the way
#else
typedef double real;
typedef int64_t fixed;
typedef uint64_t unsigned_fixed;
#endif
