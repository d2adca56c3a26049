// Elementary functions on `lanes`, to within a few units in the last place. Unlike the C library's, they give
// the same bits in a vector as in one lane.
#pragma once

#include "device/lanes.h"

enum { MOST_SERIES_TERMS = 14 };

// The sum of x^k / (first + step k)! for k from 0 to count - 1. `first` is 0 or 1, and `step` is 1 or 2.
INLINE lanes factorial_series(lanes x, int first, int step, int count) {
    double factorials[MOST_SERIES_TERMS] = {1}; // constants, once the loops are unrolled
    UNROLL
    for (int k = 1; k < MOST_SERIES_TERMS; k++) {
        const int n = first + step * k;
        factorials[k] = factorials[k - 1] * (step == 1 ? n : n * (n - 1));
    }
    lanes sum = splat((real)(1 / factorials[count - 1]));
    UNROLL
    for (int k = MOST_SERIES_TERMS - 2; k >= 0; k--)
        if (k < count - 1) sum = fused(sum, x, splat((real)(1 / factorials[k])));
    return sum;
}

// Beyond the range of a real, the argument is held at the end of that range.
INLINE lanes exponential(lanes x) {
    const bool single = REAL_BITS == 32;
    const real limit = single ? 87 : 708, log2_high = 0.693359375, log2_low = (real)-2.1219444005469058277e-4;
    x = greater(lesser(x, splat(limit)), splat(-limit));
    const lanes biased = fused(x, splat((real)M_LOG2E), splat(ROUNDING_BIAS)), power = biased - ROUNDING_BIAS;
    const lanes rest = fused(power, splat(-log2_low), fused(power, splat(-log2_high), x));
    const lanes_fixed exponent = bits_of(biased) - ROUNDING_BIAS_BITS + (single ? 127 : 1023);
    return factorial_series(rest, 0, 1, single ? 8 : 14) * from_bits(exponent << (REAL_BITS == 32 ? 23 : 52));
}

// For angles from -pi / 2 to pi / 2.
INLINE lanes sine(lanes angle) {
    return angle * factorial_series(-(angle * angle), 1, 2, REAL_BITS == 32 ? 7 : 11);
}

INLINE lanes cosine(lanes angle) {
    return factorial_series(-(angle * angle), 0, 2, REAL_BITS == 32 ? 7 : 11);
}
