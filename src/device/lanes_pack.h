// Moves the lanes where a mask holds to the front of a vector; the rest is not defined. For *_simd.c files.
#pragma once

#include "device/bit_places.h"
#include "device/lanes.h"

typedef struct {
    unsigned bits;
    int count;
#if VECTOR_BYTES == 32
    __m256i order;
#endif
} Packing;

INLINE Packing packing_of(lanes_mask mask) {
    Packing packing = {.bits = lane_bits(mask), .count = __builtin_popcount(lane_bits(mask))};
#if VECTOR_BYTES == 32
    // A double moves as two floats.
    packing.order = _mm256_cvtepu16_epi32((__m128i)bit_places[_mm256_movemask_ps((__m256)mask)]);
#endif
    return packing;
}

INLINE lanes lanes_pack(Packing packing, lanes x) {
#if VECTOR_BYTES == 64
    return X86(mask_compress)(x, packing.bits, x);
#elif VECTOR_BYTES == 32
    return (lanes)_mm256_permutevar8x32_ps((__m256)x, packing.order);
#else
    lanes packed = x;
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) packed[lane] = x[bit_places[packing.bits][lane]];
    return packed;
#endif
}
