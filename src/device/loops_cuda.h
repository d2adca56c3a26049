// The kinds of kernel in kernel.h, as CUDA kernels.
#pragma once

// For functions that only kernels call.
#define KERNEL_INLINE static __device__ __forceinline__
#define PREFETCH(address) (void)(address)

// Unlike an early load it takes no register, so the compiler does not put it off.
KERNEL_INLINE void prefetch_to_cache(const void *address) {

    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

enum { KERNEL_THREADS = 256, TEAM_THREADS = 128 };

static inline cudaStream_t queue_stream(const Queue *queue) {
    return (cudaStream_t)queue->stream;
}

// box_cell, without the slow 64-bit division for all but huge boxes.
KERNEL_INLINE Cell box_cell_of_thread(Box box, int64_t index) {
    return index > UINT32_MAX ? box_cell(box, index) : small_box_cell(box, (uint32_t)index);
}

// clang-format off
#define KERNEL_LAUNCHER(name, Range, Args, blocks, threads)                                        \
    Status KERNEL_VARIANT(name)(Queue *queue, Range range, const Args *args) {                     \
        if ((blocks) <= 0) return MOTE_OK;                                                         \
        KERNEL_VARIANT(name##_kernel)<<<(unsigned)(blocks), threads, 0, queue_stream(queue)>>>(range, *args); \
        return cuda_check_launch(#name);                                                           \
    }

#define ITEM_KERNEL(name, Args)                                                                    \
    KERNEL_INLINE void name##_body(const Args *args, int64_t item);                                \
    static __global__ __launch_bounds__(KERNEL_THREADS)                                            \
    void KERNEL_VARIANT(name##_kernel)(int64_t count, const __grid_constant__ Args args) {         \
        int64_t item = (int64_t)blockIdx.x * KERNEL_THREADS + threadIdx.x;                         \
        if (item < count) name##_body(&args, item);                                                \
    }                                                                                              \
    KERNEL_LAUNCHER(name, int64_t, Args, divide_up(range, KERNEL_THREADS), KERNEL_THREADS)         \
    KERNEL_INLINE void name##_body(const Args *args, int64_t item)

#define CELL_KERNEL(name, Args)                                                                    \
    KERNEL_INLINE void name##_body(const Args *args, Cell cell);                                   \
    static __global__ __launch_bounds__(KERNEL_THREADS)                                            \
    void KERNEL_VARIANT(name##_kernel)(Box box, const __grid_constant__ Args args) {               \
        int64_t index = (int64_t)blockIdx.x * KERNEL_THREADS + threadIdx.x;                        \
        if (index < box_volume(box)) name##_body(&args, box_cell_of_thread(box, index));           \
    }                                                                                              \
    KERNEL_LAUNCHER(name, Box, Args, divide_up(box_volume(range), KERNEL_THREADS), KERNEL_THREADS) \
    KERNEL_INLINE void name##_body(const Args *args, Cell cell)

#define GROUP_KERNEL(name, Args)                                                                   \
    KERNEL_INLINE void name##_body(const Args *args, int64_t group, Team team);                    \
    static __global__ __launch_bounds__(TEAM_THREADS)                                              \
    void KERNEL_VARIANT(name##_kernel)(int64_t, const __grid_constant__ Args args) {               \
        Team team = {(int)threadIdx.x, TEAM_THREADS};                                              \
        name##_body(&args, blockIdx.x, team);                                                      \
    }                                                                                              \
    KERNEL_LAUNCHER(name, int64_t, Args, range, TEAM_THREADS)                                      \
    KERNEL_INLINE void name##_body(const Args *args, int64_t group, Team team)
// clang-format on
