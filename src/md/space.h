// The simulation box. Positions are Cartesian doubles in either precision, so that a box may change its size
// or shape without a change of coordinates; a periodic image is a position plus whole box edges.
#pragma once

#include "base/portable.h"

#include <math.h>

// LAMMPS's p, f, s and m.
typedef enum { BOUNDARY_PERIODIC, BOUNDARY_FIXED, BOUNDARY_SHRINK, BOUNDARY_SHRINK_MINIMUM } Boundary;

typedef struct {
    int dimensions;          // 2 or 3
    Boundary boundary[3][2]; // the lower and upper face along each axis
    double lo[3], hi[3];
} Space;

INLINE bool space_is_periodic(const Space *space, int axis) {
    return space->boundary[axis][0] == BOUNDARY_PERIODIC;
}

INLINE double space_length(const Space *space, int axis) {
    return space->hi[axis] - space->lo[axis];
}

// The area, in 2D.
INLINE double space_volume(const Space *space) {
    double area = space_length(space, 0) * space_length(space, 1);
    return space->dimensions == 2 ? area : area * space_length(space, 2);
}

// The shortest of a difference's periodic images.
INLINE double space_nearest_image(const Space *space, int axis, double difference) {
    if (!space_is_periodic(space, axis)) return difference;
    double length = space_length(space, axis);
    return difference - length * rint(difference / length);
}

// Moves a coordinate into [lo, hi) along a periodic axis, and returns by how many box lengths it went down.
INLINE int space_wrap(const Space *space, int axis, double *coordinate) {
    double lo = space->lo[axis], hi = space->hi[axis];
    if (!space_is_periodic(space, axis) || (*coordinate >= lo && *coordinate < hi)) return 0;
    double lengths = floor((*coordinate - lo) / (hi - lo));
    if (*coordinate >= hi && lengths < 1) lengths = 1;
    if (*coordinate - lengths * (hi - lo) >= hi) lengths++; // by rounding
    *coordinate = fmax(*coordinate - lengths * (hi - lo), lo);
    return (int)fmax(fmin(lengths, 0x1p30), -0x1p30);
}
