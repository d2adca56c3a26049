#include "device/sums.h"

ITEM_KERNEL(sums_total, Sums) {
    if (item < args->count) {
        args->totals[item] = exact_sum_value(&args->terms[item]);
        for (int place = 0; place < SUM_PLACES; place++) args->terms[item].place[place] = 0;
    } else {
        uint64_t *largest = &args->maxima[item - args->count];
        args->totals[item] = *largest ? from_ordered_bits(*largest) : -INFINITY;
        *largest = 0;
    }
}
