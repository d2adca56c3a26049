// What `min_style` and `min_modify` set.
#pragma once

#include <stdbool.h>

typedef enum { MINIMIZE_CG, MINIMIZE_SD, MINIMIZE_FIRE } MinimizeStyle;
typedef enum { LINE_QUADRATIC, LINE_BACKTRACK } LineSearch;
// Of the forces: all of them as one vector, the largest on an atom, the largest component.
typedef enum { NORM_TWO, NORM_MAX, NORM_INF } ForceNorm;
typedef enum { FIRE_EULER_IMPLICIT, FIRE_VERLET, FIRE_LEAPFROG, FIRE_EULER_EXPLICIT } FireIntegrator;

typedef struct {
    FireIntegrator integrator;
    double longest_step, shortest_step; // in time steps
    double step_growth, step_shrink;
    double first_mixing, mixing_shrink;
    int delay;       // the downhill iterations before it speeds up
    int most_uphill; // in a row; 0: any number
    bool steps_back, delays_at_first;
} FireSettings;

typedef struct {
    MinimizeStyle style;
    double largest_move; // along an axis, in one iteration
    LineSearch line;
    ForceNorm norm;
    FireSettings fire;
} MinimizeSettings;

MinimizeSettings minimize_defaults(MinimizeStyle style);
