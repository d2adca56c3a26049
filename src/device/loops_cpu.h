// The kinds of kernel in kernel.h, as loops that threads share. Those over items and cells work on a private
// copy of their arguments, which their stores cannot alias.
#pragma once

#include "device/threads.h"

#include <math.h>

// For functions that only kernels call.
#define KERNEL_INLINE INLINE
// A GPU hides its waits for memory by itself.
#define PREFETCH __builtin_prefetch

// The library's are calls on x86, around which a loop must save all its reals.
extern inline __attribute__((always_inline, gnu_inline)) double fmax(double a, double b) {
    return a > b || isnan(b) ? a : b;
}

extern inline __attribute__((always_inline, gnu_inline)) double fmin(double a, double b) {
    return a < b || isnan(b) ? a : b;
}

// The ranges of a kernel on a box count its rows along x.
typedef struct {
    const void *args;
    Box box;
} BoxCall;

static inline Status take_rows(const Queue *queue, Box box, TakeRange *take, const void *args) {
    if (box_volume(box) > 0)
        threads_take_ranges(queue, box_volume(box_slab(box, 0, 0, 1)), box_volume(box), take,
                            &(BoxCall){args, box});
    return MOTE_OK;
}

INLINE Cell first_in_row(Box box, int64_t row) {
    return box_cell(box, row * box_extent(box, 0));
}

INLINE Cell first_in_next_row(Box box, Cell cell) {
    const bool ends_plane = cell.at[1] + 1 == box.hi[1];
    return (Cell){{box.lo[0], ends_plane ? box.lo[1] : cell.at[1] + 1, cell.at[2] + ends_plane}};
}

// clang-format off
#define ITEM_KERNEL(name, Args)                                                                    \
    INLINE void name##_body(const Args *args, int64_t item);                                       \
    static void name##_range(const void *args, int64_t first, int64_t end) {                       \
        const Args own = *(const Args *)args;                                                      \
        for (int64_t item = first; item < end; item++) name##_body(&own, item);                    \
    }                                                                                              \
    Status KERNEL_VARIANT(name)(Queue *queue, int64_t count, const Args *args) {                   \
        threads_take_ranges(queue, count, count, name##_range, args);                              \
        return MOTE_OK;                                                                            \
    }                                                                                              \
    INLINE void name##_body(const Args *args, int64_t item)

#define CELL_KERNEL(name, Args)                                                                    \
    INLINE void name##_body(const Args *args, Cell cell);                                          \
    static void name##_range(const void *call, int64_t first, int64_t end) {                       \
        const Args own = *(const Args *)((const BoxCall *)call)->args;                             \
        const Box box = ((const BoxCall *)call)->box;                                              \
        for (Cell cell = first_in_row(box, first); first++ < end; cell = first_in_next_row(box, cell)) \
            for (; cell.at[0] < box.hi[0]; cell.at[0]++) name##_body(&own, cell);                  \
    }                                                                                              \
    Status KERNEL_VARIANT(name)(Queue *queue, Box box, const Args *args) {                         \
        return take_rows(queue, box, name##_range, args);                                          \
    }                                                                                              \
    INLINE void name##_body(const Args *args, Cell cell)

#define GROUP_KERNEL(name, Args)                                                                   \
    INLINE void name##_body(const Args *args, int64_t group, Team team);                           \
    static void name##_range(const void *args, int64_t first, int64_t end) {                       \
        for (int64_t group = first; group < end; group++) name##_body(args, group, (Team){0, 1});  \
    }                                                                                              \
    Status KERNEL_VARIANT(name)(Queue *queue, int64_t count, const Args *args) {                   \
        threads_take_turns(queue, count, name##_range, args);                                      \
        return MOTE_OK;                                                                            \
    }                                                                                              \
    INLINE void name##_body(const Args *args, int64_t group, Team team)
// clang-format on
