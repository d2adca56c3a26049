// The kernels of fixes that change positions and velocities directly.
#pragma once

#include "device/sums.h"
#include "md/atoms.h"

// The sums of m, m q and m q^2 over a group, where q is the velocity or the unwrapped position.
enum { MOMENT_MASS, MOMENT_FIRST, MOMENT_SECOND = MOMENT_FIRST + 3, MOMENT_SUMS };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    bool of_velocity;
    ExactSum *sums;
} MomentArgs;

KERNEL_DECLARE(group_moments, int64_t, MomentArgs);

// The centre of mass, or its velocity. 0 for an empty group.
INLINE double moments_mean(const double *totals, int axis) {
    return totals[MOMENT_MASS] > 0 ? totals[MOMENT_FIRST + axis] / totals[MOMENT_MASS] : 0;
}

// One sum: the atoms that were slowed.
typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    double kick, drift; // as in VerletArgs
    double top_speed;
    ExactSum *sums;
} LimitArgs;

KERNEL_DECLARE(verlet_update_limited, int64_t, LimitArgs);

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
} FlattenArgs;

KERNEL_DECLARE(flatten, int64_t, FlattenArgs);

typedef struct {
    int axis;
    int inward; // 1 for a lower wall, -1 for an upper one
    double position;
} Wall;

enum { MAX_WALLS = 6 };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    int count;
    Wall walls[MAX_WALLS];
} ReflectArgs;

KERNEL_DECLARE(wall_reflect, int64_t, ReflectArgs);

// Takes the mean of `moments` along the axes to the target.
typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    bool axes[3];
    double target[3];
    const double *moments;
} ShiftArgs;

KERNEL_DECLARE(shift_positions, int64_t, ShiftArgs);
KERNEL_DECLARE(shift_velocities, int64_t, ShiftArgs);

// About the centre of mass: the angular momentum, and the inertia tensor as xx yy zz yz xz xy.
enum { SPIN_MOMENTUM, SPIN_INERTIA = 3, SPIN_SUMS = 9 };

typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    const double *centre; // the moments of the positions
    const double *spin;   // the totals of spin_sum
    ExactSum *sums;
} SpinArgs;

KERNEL_DECLARE(spin_sum, int64_t, SpinArgs);
KERNEL_DECLARE(spin_remove, int64_t, SpinArgs);

// Scales the velocities from the kinetic energy of the moments `now` to that of those `before`.
typedef struct {
    Atoms atoms;
    uint32_t group_bit;
    const double *before, *now;
} RestoreArgs;

KERNEL_DECLARE(restore_kinetic_energy, int64_t, RestoreArgs);
