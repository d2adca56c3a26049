// Sums of doubles without rounding, so that the order of the terms changes no bit (Kulisch's long
// accumulator). A term is cut into digits at fixed binary places, and each place has an integer sum.
#pragma once

#include "device/atomic.h"

#include <math.h>
#include <string.h>

// The places span 1e-125 to 1e117. Smaller parts are dropped; the last place counts the terms that are
// larger or not finite.
enum { SUM_PLACES = 32, SUM_DIGIT_BITS = 26, SUM_LOWEST_BIT = -416, SUM_OVERFLOW_PLACE = SUM_PLACES - 1 };

// A zeroed ExactSum is 0. It holds 2^37 terms.
typedef struct {
    int64_t place[SUM_PLACES];
} ExactSum;

// A term's digits, at the places `first`, `first + 1` and `first + 2`.
typedef struct {
    int first;
    int32_t digit[3];
} SumDigits;

INLINE SumDigits sum_digits(double term) {
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    const uint64_t digit_mask = (1 << SUM_DIGIT_BITS) - 1;
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    int offset = (int)(bits >> 52 & 0x7ff) - 1075 - SUM_LOWEST_BIT;
    if (offset < 0) {
        mantissa = offset > -53 ? mantissa >> -offset : 0;
        offset = 0;
    }
    SumDigits digits = {offset / SUM_DIGIT_BITS, {0, 0, 0}};
    if (digits.first + 2 >= SUM_OVERFLOW_PLACE) {
        digits.first = SUM_OVERFLOW_PLACE - 2;
        digits.digit[2] = 1;
        return digits;
    }
    int shift = offset - digits.first * SUM_DIGIT_BITS, sign = bits >> 63 ? -1 : 1;
    uint64_t upper = mantissa >> (SUM_DIGIT_BITS - shift);
    digits.digit[0] = sign * (int32_t)(mantissa << shift & digit_mask);
    digits.digit[1] = sign * (int32_t)(upper & digit_mask);
    digits.digit[2] = sign * (int32_t)(upper >> SUM_DIGIT_BITS);
    return digits;
}

// For a sum that one thread owns.
INLINE void exact_sum_add(ExactSum *sum, double term) {
    SumDigits digits = sum_digits(term);
    for (int i = 0; i < 3; i++) sum->place[digits.first + i] += digits.digit[i];
}

// For sums that threads pick by their data, such as a histogram's. SUM_KERNEL is much faster for the others.
INLINE void exact_sum_add_atomic(ExactSum *sum, double term) {
    SumDigits digits = sum_digits(term);
    for (int i = 0; i < 3; i++)
        if (digits.digit[i]) atomic_add_64(&sum->place[digits.first + i], digits.digit[i]);
}

INLINE void exact_sum_merge_atomic(ExactSum *sum, const ExactSum *part) {
    for (int place = 0; place < SUM_PLACES; place++)
        if (part->place[place]) atomic_add_64(&sum->place[place], part->place[place]);
}

// To within a unit in the last place, or NaN if a term was too large or not finite.
INLINE double exact_sum_value(const ExactSum *sum) {
    if (sum->place[SUM_OVERFLOW_PLACE]) return NAN;
    const int64_t base = 1 << SUM_DIGIT_BITS;
    double value = 0, weight = 0x1p-416;
    int64_t carry = 0;
    // Digits of at most half the base cannot cancel those above them.
    for (int place = 0; place < SUM_PLACES; place++) {
        int64_t total = sum->place[place] + carry;
        carry = (total + base / 2) >> SUM_DIGIT_BITS;
        value += (double)(total - carry * base) * weight;
        weight *= (double)base;
    }
    return value + (double)carry * weight;
}

// An integer that is ordered as the number is, for maximum_raise. A zeroed one is below all
// numbers, and gives NaN.
INLINE uint64_t ordered_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

INLINE double from_ordered_bits(uint64_t bits) {
    bits = bits >> 63 ? bits & ~(1ULL << 63) : ~bits;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Raises the maximum at `largest`, which holds ordered_bits. For a minimum, pass the negative.
INLINE void maximum_raise(uint64_t *largest, double value) {
    uint64_t bits = ordered_bits(value);
#ifdef __CUDA_ARCH__
    if (bits <= *(volatile uint64_t *)largest) return;
#if __CUDA_ARCH__ >= 800
    // Atomics on one address queue up, so only the leaders of a warp make them.
    const unsigned peers = __match_any_sync(__activemask(), (unsigned long long)largest);
    if (bits >> 32 < __reduce_max_sync(peers, (unsigned)(bits >> 32))) return;
#endif
    atomicMax((unsigned long long *)largest, bits);
#else
    uint64_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
    while (seen < bits &&
           !__atomic_compare_exchange_n(largest, &seen, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}
