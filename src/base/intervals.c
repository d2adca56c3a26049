#include "base/intervals.h"

int64_t intervals_first_from(const Intervals *intervals, int64_t step) {
    int64_t first = INT64_MAX;
    for (int i = 0; i < intervals->count; i++) {
        Interval item = intervals->items[i];
        if (item.period < 1) continue;
        int64_t next = item.start + divide_up(max_int(step - item.start, 0), item.period) * item.period;
        if (next <= item.stop) first = min_int(first, next);
    }
    return first;
}
