// The kernels of computes and outputs that look at one atom at a time.
#pragma once

#include "md/thermometer.h"

enum { MOMENT_COUNT, MOMENT_MASS, MOMENT_X, MOMENT_SUMS = MOMENT_X + 3 };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    ExactSum *sums;
} GroupSumArgs;

KERNEL_DECLARE(moments_sum, int64_t, GroupSumArgs);

typedef struct {
    Atoms atoms;
    ExactSum *sums;    // of the squares
    uint64_t *largest; // of the components' sizes
} ForceSizeArgs;

KERNEL_DECLARE(force_size_sum, int64_t, ForceSizeArgs);
