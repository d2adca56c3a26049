// SUM_KERNEL on the GPU. A warp keeps one ExactSum in a register: lane p holds place p.
#pragma once

enum { WARP_LANES = 32, SUM_BLOCKS = 1024 };
#define WHOLE_WARP 0xffffffffu

KERNEL_INLINE int warp_total(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    for (int step = WARP_LANES / 2; step > 0; step /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
    return value;
#endif
}

KERNEL_INLINE unsigned warp_union(unsigned bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(WHOLE_WARP, bits);
#else
    for (int step = WARP_LANES / 2; step > 0; step /= 2) bits |= __shfl_xor_sync(WHOLE_WARP, bits, step);
    return bits;
#endif
}

// All lanes call it, each with a term. Returns what this lane's place gains.
static __device__ __noinline__ __attribute__((unused)) int warp_sum_digit(double term) {
    SumDigits digits = sum_digits(term);
    unsigned own = (digits.digit[0] != 0) | (digits.digit[1] != 0) << 1 | (digits.digit[2] != 0) << 2;
    int gain = 0;
    for (unsigned places = warp_union(own << digits.first); places; places &= places - 1) {
        int place = __ffs(places) - 1, i = place - digits.first;
        int total = warp_total(i == 0   ? digits.digit[0]
                               : i == 1 ? digits.digit[1]
                               : i == 2 ? digits.digit[2]
                                        : 0);
        if (place == threadIdx.x % WARP_LANES) gain = total;
    }
    return gain;
}

// All threads of the block call it. The warps meet in shared memory first, as atomics on one address queue
// up.
KERNEL_INLINE void block_sum_merge(ExactSum *sum, int64_t own_place) {
    __shared__ ExactSum block_sum;
    if (threadIdx.x < SUM_PLACES) block_sum.place[threadIdx.x] = 0;
    __syncthreads();
    if (own_place) atomic_add_64(&block_sum.place[threadIdx.x % WARP_LANES], own_place);
    __syncthreads();
    if (threadIdx.x < SUM_PLACES && block_sum.place[threadIdx.x])
        atomic_add_64(&sum->place[threadIdx.x], block_sum.place[threadIdx.x]);
}

// clang-format off
#define SUM_KERNEL(name, Args, sum_count)                                                          \
    KERNEL_INLINE void name##_body(const Args *args, int64_t item, double *terms);                 \
    static __global__ __launch_bounds__(KERNEL_THREADS)                                            \
    void KERNEL_VARIANT(name##_kernel)(int64_t count, const __grid_constant__ Args args) {         \
        int64_t places[sum_count] = {0};                                                           \
        for (int64_t first = (int64_t)blockIdx.x * KERNEL_THREADS; first < count;                  \
             first += (int64_t)gridDim.x * KERNEL_THREADS) {                                       \
            double terms[sum_count] = {0};                                                         \
            if (first + threadIdx.x < count) name##_body(&args, first + threadIdx.x, terms);       \
            UNROLL                                                                                 \
            for (int i = 0; i < (sum_count); i++) places[i] += warp_sum_digit(terms[i]);           \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < (sum_count); i++) block_sum_merge(&args.sums[i], places[i]);           \
    }                                                                                              \
    KERNEL_LAUNCHER(name, int64_t, Args, min_int(divide_up(range, KERNEL_THREADS), SUM_BLOCKS), KERNEL_THREADS) \
    KERNEL_INLINE void name##_body(const Args *args, int64_t item, double *terms)
// clang-format on
