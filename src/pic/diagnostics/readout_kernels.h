// The kernels that turn particles into what diagnostics write.
#pragma once

#include "pic/particles/step_kernels.h"

// Over tiles: adds each particle to its cell's count.
typedef struct {
    SpeciesView species;
    int32_t *counts; // over the block's own cells
} CellCountArgs;
KERNEL_DECLARE(count_in_cells, int64_t, CellCountArgs);

typedef struct {
    uint64_t id;
    int64_t row, tile;
} ParticleKey;

// Over the tiles from `first_tile` on: lists each tile's particles, from its entry of `offsets` on.
typedef struct {
    SpeciesView species;
    int64_t first_tile;
    const int64_t *offsets;
    ParticleKey *keys;
} KeyArgs;
KERNEL_DECLARE(list_keys, int64_t, KeyArgs);

enum { COLUMN_POSITION = 0, COLUMN_MOMENTUM = 3, COLUMN_WEIGHT = 6, COLUMN_FIELDS = 7, READOUT_COLUMNS = 13 };

// Over keys: writes READOUT_COLUMNS columns of `count` values.
typedef struct {
    SpeciesView species;
    Forces forces;
    bool pushes;
    const ParticleKey *keys;
    int64_t count;
    double *values;
} ReadoutArgs;
KERNEL_DECLARE(read_out_particles, int64_t, ReadoutArgs);
