// Atomic updates for kernels. They are on integers alone, where the order of the updates changes no sum.
#pragma once

#include "base/portable.h"

// Returns the value before the addition.
INLINE int32_t atomic_add_32(int32_t *sum, int32_t term) {
#ifdef __CUDA_ARCH__
    return atomicAdd(sum, term);
#else
    return __atomic_fetch_add(sum, term, __ATOMIC_RELAXED);
#endif
}

INLINE int64_t atomic_add_64(int64_t *sum, int64_t term) {
#ifdef __CUDA_ARCH__
    return (int64_t)atomicAdd((unsigned long long *)sum, (unsigned long long)term);
#else
    return __atomic_fetch_add(sum, term, __ATOMIC_RELAXED);
#endif
}

// The same, where all threads add to one sum. A warp then makes one update.
INLINE int64_t atomic_add_to_total(int64_t *sum, int64_t term) {
#ifdef __CUDA_ARCH__
    const unsigned warp = __activemask();
    const int lane = (int)threadIdx.x % 32, leader = __ffs(warp) - 1;
    int64_t before = 0, total = 0;
    for (unsigned left = warp; left; left &= left - 1) {
        if (__ffs(left) - 1 == lane) before = total;
        total += __shfl_sync(warp, term, __ffs(left) - 1);
    }
    return before + __shfl_sync(warp, lane == leader ? atomic_add_64(sum, total) : 0, leader);
#else
    return atomic_add_64(sum, term);
#endif
}

// Sets a place that is 0, and tells whether it was.
INLINE bool atomic_claim_32(int32_t *place, int32_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(place, 0, value) == 0;
#else
    int32_t empty = 0;
    return __atomic_compare_exchange_n(place, &empty, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

INLINE void atomic_max_64(int64_t *largest, int64_t value) {
#ifdef __CUDA_ARCH__
    atomicMax((long long *)largest, (long long)value);
#else
    int64_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(largest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}
