// Arithmetic on `lanes`: a vector of reals in a *_simd.c file, and one real in any other kernel file.
// Physics that is written on it serves both. The operators work as usual, also with a `real` on one side;
// a comparison gives a `lanes_mask`, which combines with & and |.
//
//   splat(x), splat_fixed(n)      the same value in every lane
//   fused(a, b, c)                a b + c, rounded once where the target has the instruction
//   choose(mask, a, b)            a where the mask holds, else b; also choose_fixed
//   lesser(a, b), greater(a, b)   b where a is NaN
//   magnitude, root, inverse_root
//   to_fixed(x), to_real(n)       to the nearest integer and back; in double, below 2^51
//   bits_of(x), from_bits(n)      the same bits as the other type
//   any_lane(mask)
#pragma once

#include "device/real.h"

#include <math.h>
#include <string.h>

// Adding this to a small number leaves its nearest integer in the low bits of the sum.
#if REAL_BITS == 32
#define ROUNDING_BIAS 0x1.8p23f
#define ROUNDING_BIAS_BITS 0x4b400000
#define FIXED_MAX INT32_MAX
#else
#define ROUNDING_BIAS 0x1.8p52
#define ROUNDING_BIAS_BITS 0x4338000000000000
#define FIXED_MAX INT64_MAX
#endif

#ifdef KERNEL_SIMD
#include "device/lanes_vector.h"
#else
#include "device/lanes_scalar.h"
#endif
