#include "md/probe_kernels.h"

SUM_KERNEL(count_found, SearchCountArgs, 1) {
    for (NeighborWalk walk = neighbors_of(&args->neighbors, &args->atoms, item); neighbor_next(&walk);)
        terms[0]++;
}

SUM_KERNEL(sum_values, ValueSumArgs, 2) {
    terms[0] = args->values[item];
    terms[1] = -args->values[item];
    maximum_raise(args->maximum, args->values[item]);
}
