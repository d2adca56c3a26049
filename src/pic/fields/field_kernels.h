#pragma once

#include "device/kernel.h"
#include "domain/mesh.h"
#include "pic/setup.h"

// to -= curl(from) + source, with differences towards `shift` (1 or -1) that are scaled by `courant`.
typedef struct {
    MeshView to, from;
    const real *source; // laid out like `to`; may be NULL
    int row_axis, shift;
    double courant[3];
} CurlArgs;
TUNED_KERNEL_DECLARE(subtract_curl, Box, CurlArgs);

typedef struct {
    MeshView to, from;
    int row_axis;
    bool along[3];
} FilterArgs;
TUNED_KERNEL_DECLARE(filter_binomial, Box, FilterArgs);

// Counts in `faults` the values that a real cannot hold.
typedef struct {
    MeshView mesh;
    int component;
    GridSetup grid;
    Formula formula;
    double unit;
    int64_t *faults;
} InitialFieldArgs;
KERNEL_DECLARE(set_initial_field, Box, InitialFieldArgs);

typedef struct {
    MeshView to, from;
    double courant[3];
} DivergenceArgs;
KERNEL_DECLARE(take_divergence, Box, DivergenceArgs);

// Item i is the cell `first + i` of `box`.
typedef struct {
    MeshView mesh;
    int component;
    bool centred;
    double unit;
    Box box;
    int64_t first;
    double *values;
} SampleArgs;
KERNEL_DECLARE(sample_field, int64_t, SampleArgs);
