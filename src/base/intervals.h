// Sets of steps, as lists of start:stop:period.
#pragma once

#include "base/portable.h"

// Both ends are included. With a period below 1 it holds no step.
typedef struct {
    int64_t start, stop, period;
} Interval;

typedef struct {
    Interval *items;
    int count;
} Intervals;

// The first of their steps from `step` on, or INT64_MAX.
int64_t intervals_first_from(const Intervals *intervals, int64_t step);
