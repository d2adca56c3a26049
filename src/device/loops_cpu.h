// The kinds of kernel in kernel.h, as OpenMP loops.
#pragma once

// For functions that only kernels call.
#define KERNEL_INLINE INLINE

// Below this many items, waking the other threads costs more than they save.
enum { ITEMS_WORTH_THREADS = 2048 };

// clang-format off
#define ITEM_KERNEL(name, Args)                                                                    \
    INLINE void name##_body(const Args *args, int64_t item);                                       \
    Status KERNEL_VARIANT(name)(Queue *queue, int64_t count, const Args *args) {                   \
        const int threads = count < ITEMS_WORTH_THREADS ? 1 : queue->device->threads;              \
        _Pragma("omp parallel num_threads(threads)") {                                             \
            const Args own = *args; /* stores cannot alias a private copy */                       \
            _Pragma("omp for schedule(static) nowait")                                             \
            for (int64_t item = 0; item < count; item++) name##_body(&own, item);                  \
        }                                                                                          \
        return MOTE_OK;                                                                            \
    }                                                                                              \
    INLINE void name##_body(const Args *args, int64_t item)

#define CELL_KERNEL(name, Args)                                                                    \
    INLINE void name##_body(const Args *args, Cell cell);                                          \
    Status KERNEL_VARIANT(name)(Queue *queue, Box box, const Args *args) {                         \
        const int threads = box_volume(box) < ITEMS_WORTH_THREADS ? 1 : queue->device->threads;    \
        _Pragma("omp parallel num_threads(threads)") {                                             \
            const Args own = *args;                                                                \
            _Pragma("omp for collapse(2) schedule(static) nowait")                                 \
            for (int z = box.lo[2]; z < box.hi[2]; z++)                                            \
                for (int y = box.lo[1]; y < box.hi[1]; y++)                                        \
                    for (int x = box.lo[0]; x < box.hi[0]; x++) name##_body(&own, (Cell){{x, y, z}}); \
        }                                                                                          \
        return MOTE_OK;                                                                            \
    }                                                                                              \
    INLINE void name##_body(const Args *args, Cell cell)

#define GROUP_KERNEL(name, Args)                                                                   \
    INLINE void name##_body(const Args *args, int64_t group, Team team);                           \
    Status KERNEL_VARIANT(name)(Queue *queue, int64_t count, const Args *args) {                   \
        const int threads = count < 2 ? 1 : queue->device->threads;                                \
        const int64_t share = 1 + count / (16 * (int64_t)threads);                                 \
        _Pragma("omp parallel for schedule(dynamic, share) num_threads(threads)")                  \
        for (int64_t group = 0; group < count; group++) name##_body(args, group, (Team){0, 1});    \
        return MOTE_OK;                                                                            \
    }                                                                                              \
    INLINE void name##_body(const Args *args, int64_t group, Team team)
// clang-format on
