// One section of a file for pair_style table, with splines through its values.
#pragma once

#include "md/pair/potential_file.h"

// The cubic spline through `count` points, with given slopes at its ends.
typedef struct {
    int count;
    const double *x, *y;
    double *curvature;
} Spline;

Status spline_fit(Spline *spline, double first_slope, double last_slope);
double spline_value(const Spline *spline, double x);

typedef enum { SPACED_AS_LISTED, SPACED_IN_R, SPACED_IN_R_SQUARED } TableSpacing;

// A zeroed TableSection is a valid empty one.
typedef struct {
    int count;
    TableSpacing spacing;
    bool has_force_slopes;
    double force_slopes[2]; // at the two ends
    double *r, *energies, *forces;
    Spline energy, force;
} TableSection;

Status table_section_read(const Md *md, const char *file_name, const char *keyword, Origin origin,
                          TableSection *section);
void table_section_release(TableSection *section);
