// The plain kernels of the pair styles.
#include "md/pair/kernels.h"

// Replaces the atom's density by the slope of its embedding energy, and returns that energy. Past the end of
// the table, the energy goes on along a straight line.
KERNEL_INLINE double embed(const EmbeddingArgs *args, int64_t row) {
    const double density = args->embedding[row], intervals = density * args->intervals_per_density;
    const int interval = (int)fmax(0.0, fmin(intervals, args->interval_count - 1.0));
    const double p = fmin(intervals - interval, 1.0);
    const double *c = &args->splines[4 * ((int64_t)args->atoms.type[row] * args->interval_count + interval)];
    const double slope = ((3 * c[3] * p + 2 * c[2]) * p + c[1]) * args->intervals_per_density;
    const double energy = ((c[3] * p + c[2]) * p + c[1]) * p + c[0];
    args->embedding[row] = (real)(slope * args->slope_scale);
    return energy + slope * fmax(density - args->most_density, 0.0);
}

ITEM_KERNEL(embed_atoms, EmbeddingArgs) {
    embed(args, item);
}

SUM_KERNEL(embed_atoms_tallied, EmbeddingArgs, 1) {
    terms[0] = embed(args, item);
    if (args->per_atom) args->per_atom[item] += terms[0];
}
