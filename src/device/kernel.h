// Kernels. A header declares one, and host code calls it as `TRY(name(queue, range, &args))`, which runs the
// variant for the queue's device and precision. `Args` is a plain struct, the same in both precisions: its
// numbers are doubles or integers, and its arrays may be `real *` or `fixed *`.
//
//   KERNEL_DECLARE(name, Range, Args)         one body in a *_kernels.c file serves the CPU and the GPU:
//       ITEM_KERNEL(name, Args) {...}             Range is int64_t; the body has `args` and `item`
//       CELL_KERNEL(name, Args) {...}             Range is Box; the body has `args` and `cell`
//       GROUP_KERNEL(name, Args) {...}            Range is int64_t; the body has `args`, `group` and `team`
//   TUNED_KERNEL_DECLARE(name, Range, Args)   has a loop of its own in a *_simd.c file and in a .cu file:
//       Status KERNEL_VARIANT(name)(Queue *queue, Range range, const Args *args) {...}
//                                             or one body on `lanes` in a *_lanes.c file: see rows.h
//
// Kernel files are written in what C11 and CUDA C have in common.
#pragma once

#include "base/box.h"
#include "device/device.h"
#include "device/real.h"

// The threads that share one group: a block on the GPU, a single thread on the CPU. Each takes the items
// `rank`, `rank + size` and so on. They never wait for each other.
typedef struct {
    int rank, size;
} Team;

#ifdef MOTE_HAS_AVX2
#define KERNEL_AVX2 avx2
#else
#define KERNEL_AVX2 portable
#endif
#ifdef MOTE_HAS_AVX512
#define KERNEL_AVX512 avx512
#else
#define KERNEL_AVX512 portable
#endif
#ifdef MOTE_HAS_CUDA
#define KERNEL_CUDA cuda
#else
#define KERNEL_CUDA portable
#endif

#define KERNEL_PASTE(name, target, bits) name##_##target##bits
#define KERNEL_NAME(name, target, bits) KERNEL_PASTE(name, target, bits)
#define KERNEL_VARIANT(name) KERNEL_NAME(name, KERNEL_TARGET, REAL_BITS)
#define KERNEL_PAIR(name, target) KERNEL_NAME(name, target, 32), KERNEL_NAME(name, target, 64)
#define KERNEL_LIST(name, avx2, avx512)                                              \
    KERNEL_PAIR(name, portable), KERNEL_PAIR(name, avx2), KERNEL_PAIR(name, avx512), \
        KERNEL_PAIR(name, KERNEL_CUDA)

#define KERNEL_DECLARE_FOR(name, Range, Args, avx2, avx512)                                       \
    EXTERN_C_BEGIN                                                                                \
    typedef Status name##_entry(Queue *queue, Range range, const Args *args);                     \
    name##_entry KERNEL_LIST(name, avx2, avx512);                                                 \
    EXTERN_C_END                                                                                  \
    static inline Status name(Queue *queue, Range range, const Args *args) {                      \
        static name##_entry *const entries[] = {KERNEL_LIST(name, avx2, avx512)};                 \
        queue->device->work_count++;                                                              \
        return entries[2 * queue->device->target + queue->device->precision](queue, range, args); \
    }                                                                                             \
    struct name##_declared

#define KERNEL_DECLARE(name, Range, Args) KERNEL_DECLARE_FOR(name, Range, Args, portable, portable)
#define TUNED_KERNEL_DECLARE(name, Range, Args) \
    KERNEL_DECLARE_FOR(name, Range, Args, KERNEL_AVX2, KERNEL_AVX512)

EXTERN_C_BEGIN
// For .cu files, after each launch.
Status cuda_check_launch(const char *kernel);
EXTERN_C_END

#if defined(__CUDACC__)
#include "device/loops_cuda.h"
#elif defined(REAL_BITS)
#include "device/loops_cpu.h"
#endif
