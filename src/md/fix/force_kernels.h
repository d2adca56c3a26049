// The kernels of fixes that change the forces.
#pragma once

#include "md/fix/motion_kernels.h"
#include "md/names.h"

// The force is the group's before the fix acts. Each kernel has the sums up to the last that it needs.
enum { GIVEN_FORCE, GIVEN_ATOMS = 3, GIVEN_ENERGY, GIVEN_VIRIAL, GIVEN_SUMS = GIVEN_VIRIAL + 6 };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    Region region;
    bool axes[3];
    AtomParameter force[3];
    bool is_constant; // then the energy is -f.x
    AtomParameter energy;
    const double *totals;
    ExactSum *sums;
} GivenForceArgs;

KERNEL_DECLARE(force_set, int64_t, GivenForceArgs);
KERNEL_DECLARE(force_add, int64_t, GivenForceArgs);
KERNEL_DECLARE(force_add_sum_virial, int64_t, GivenForceArgs);
// Sets each force to the mean of `totals`, plus the given one.
KERNEL_DECLARE(force_average, int64_t, GivenForceArgs);

// The force is that on the indenter.
enum { INDENT_ENERGY, INDENT_FORCE, INDENT_SUMS = INDENT_FORCE + 3 };

// A sphere measures distance along three axes, a cylinder along two, and a plane along one, with a sign.
typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    bool axes[3], is_plane;
    double centre[3], radius;
    int push; // 1: to larger distances; -1: to smaller ones
    double stiffness;
    ExactSum *sums;
} IndentArgs;

KERNEL_DECLARE(indent_force, int64_t, IndentArgs);

// The force is that on the wall.
enum { WALL_ENERGY, WALL_FORCE, WALL_VIRIAL, WALL_SUMS };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    Wall wall;
    double epsilon, sigma, cutoff;
    FaultReporter behind;
    ExactSum *sums;
} WallForceArgs;

KERNEL_DECLARE(wall_lj93_force, int64_t, WallForceArgs);

typedef struct {
    uint32_t group_bits[2]; // the second is 0 for a tether
    bool axes[3];
    double point[3]; // the tether's, or the second group's place at rest, seen from the first
    double stiffness, length;
} Spring;

// Gives the force on the first group and returns the stretch, from the moments of both groups' positions.
INLINE double spring_pull(const Spring *spring, const double *moments, double force[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double end = spring->point[axis];
        if (spring->group_bits[1]) end = moments_mean(moments + MOMENT_SUMS, axis) - end;
        force[axis] = spring->axes[axis] ? end - moments_mean(moments, axis) : 0;
        squared += force[axis] * force[axis];
    }
    const double distance = sqrt(squared), stretch = distance - spring->length;
    // Below this distance the direction is rounding noise, and the force fades out.
    for (int axis = 0; axis < 3; axis++) force[axis] *= spring->stiffness * stretch / fmax(distance, 1e-10);
    return stretch;
}

typedef struct {
    Atoms atoms;
    Spring spring;
    const double *moments;
} SpringArgs;

KERNEL_DECLARE(spring_force, int64_t, SpringArgs);
