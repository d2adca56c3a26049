// A species as kernels see it.
#pragma once

#include "device/real.h"
#include "domain/tiled_view.h"
#include "pic/units.h"

// Tiles are 8^3, 16^2 or 32 cells.
INLINE int tile_bits_of(int dims) {
    return 6 - dims;
}

// The bits after the point of a position; those before it hold a tile, and a cell or two on either side.
INLINE int fraction_bits(int real_bits, int dims) {
    return real_bits == 32 ? 30 - tile_bits_of(dims) : 50;
}

// How many nodes beyond its tile a particle reads or adds to, after moving up to a cell.
INLINE int shape_reach(int order) {
    return order / 2 + 1;
}

typedef struct {
    TiledView tiled;
    GridSetup grid;
    int order;
    double courant[3];
    fixed *position[3]; // from the tile's corner, in fixed point; NULL along a missing axis
    real *momentum[3];  // in mc, half a step behind
    real *weight;
    uint64_t *id;
} SpeciesView;
