// The rigid rotation that carries an angular momentum.
#pragma once

#include "md/setup/vector.h"

// About the centre of mass.
typedef struct {
    double momentum[3], inertia[3][3];
} Rotation;

// One component of the angular velocity. Atoms on a line have two equal moments, and do not turn about it.
static inline double rotation_velocity(const Rotation *rotation, int axis) {
    const double(*inertia)[3] = rotation->inertia;
    double moment = (inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2;
    double determinant = vector_triple(inertia[0], inertia[1], inertia[2]);
    if (determinant <= 1e-12 * moment * moment * moment)
        return moment > 0 ? rotation->momentum[axis] / moment : 0;
    return vector_triple(rotation->momentum, inertia[(axis + 1) % 3], inertia[(axis + 2) % 3]) / determinant;
}
