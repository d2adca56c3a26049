#include "md/compute/atom_kernels.h"

SUM_KERNEL(moments_sum, GroupSumArgs, MOMENT_SUMS) {
    const Atoms *atoms = &args->atoms;
    if (!atom_in_group(atoms, item, args->group_bit)) return;
    double mass = atom_mass(atoms, item);
    terms[MOMENT_COUNT] = 1;
    terms[MOMENT_MASS] = mass;
    for (int axis = 0; axis < 3; axis++) terms[MOMENT_X + axis] = mass * atom_unwrapped(atoms, item, axis);
}

SUM_KERNEL(force_size_sum, ForceSizeArgs, 1) {
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double force = args->atoms.force[axis][item];
        terms[0] += force * force;
        largest = fmax(largest, fabs(force));
    }
    maximum_raise(args->largest, largest);
}
