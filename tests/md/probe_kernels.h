#pragma once

#include "device/sums.h"
#include "md/neighbor/search.h"

typedef struct {
    Atoms atoms;
    Neighbors neighbors;
    ExactSum *sums;
} SearchCountArgs;
KERNEL_DECLARE(count_found, int64_t, SearchCountArgs);

typedef struct {
    const double *values;
    ExactSum *sums;
    uint64_t *maximum;
} ValueSumArgs;
KERNEL_DECLARE(sum_values, int64_t, ValueSumArgs);
