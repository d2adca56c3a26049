// The atoms within any distance of each atom, for computes. It is independent of the pair style's lists, and
// sees every periodic image, also of the atom itself. The order is fixed by the positions and IDs alone.
//
//     for (NeighborWalk walk = neighbors_of(&args->neighbors, &args->atoms, item); neighbor_next(&walk);)
//         ... walk.row, walk.separation[axis], walk.distance_squared ...
#pragma once

#include "md/md.h"
#include "md/neighbor/binning.h"

typedef struct {
    Cells cells;
    const int32_t *rows; // in the order of the cells
    double cutoff_squared;
} Neighbors;

// A zeroed NeighborSearch is a valid empty one.
typedef struct {
    Binning binning;
    Buffer rows, scratch;
    Neighbors neighbors; // for kernels, as long as the atoms do not move
} NeighborSearch;

EXTERN_C_BEGIN
// Sorts the atoms into cells, where they are now. No row moves.
Status neighbor_search_update(NeighborSearch *search, Md *md, double cutoff);
void neighbor_search_release(NeighborSearch *search);
EXTERN_C_END

typedef struct {
    int64_t row;
    double separation[3]; // from the atom to its neighbour
    double distance_squared;

    const Neighbors *neighbors;
    const Atoms *atoms;
    int64_t own_row;
    double own[3];
    CellWalk cells;
} NeighborWalk;

INLINE NeighborWalk neighbors_of(const Neighbors *neighbors, const Atoms *atoms, int64_t row) {
    NeighborWalk walk;
    walk.neighbors = neighbors;
    walk.atoms = atoms;
    walk.own_row = row;
    for (int axis = 0; axis < 3; axis++) walk.own[axis] = wrapped_position(atoms, row, axis);
    walk.cells = cell_walk_around(&neighbors->cells, cell_at(&neighbors->cells, walk.own));
    return walk;
}

// Moves on to the next neighbour that is nearer than the cutoff.
INLINE bool neighbor_next(NeighborWalk *walk) {
    while (cell_walk_next(&walk->cells, &walk->neighbors->cells)) {
        walk->row = walk->neighbors->rows[walk->cells.place];
        if (walk->row == walk->own_row && cell_walk_is_unshifted(&walk->cells)) continue;
        walk->distance_squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double shift = walk->cells.image[axis] * space_length(&walk->atoms->space, axis);
            walk->separation[axis] =
                (wrapped_position(walk->atoms, walk->row, axis) - walk->own[axis]) + shift;
            walk->distance_squared += walk->separation[axis] * walk->separation[axis];
        }
        if (walk->distance_squared < walk->neighbors->cutoff_squared) return true;
    }
    return false;
}
