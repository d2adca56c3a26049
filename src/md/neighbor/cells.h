// A grid of cells over the box, with the atoms sorted by cell (x fastest) and then by ID. A block that is the
// whole box needs no ghost atoms: a cell beyond a periodic face is the cell it mirrors, with a shift.
#pragma once

#include "base/box.h"
#include "md/atoms.h"

typedef struct {
    int count[3];
    int reach[3]; // how many cells away a neighbour can be
    bool periodic[3];
    double lo[3], per_length[3];
    const int32_t *start; // each cell's first place in the sorted order, and then the number of atoms
} Cells;

INLINE int64_t cells_total(const Cells *cells) {
    return (int64_t)cells->count[0] * cells->count[1] * cells->count[2];
}

INLINE int64_t cell_number(const Cells *cells, int x, int y, int z) {
    return ((int64_t)z * cells->count[1] + y) * cells->count[0] + x;
}

INLINE double wrapped_position(const Atoms *atoms, int64_t row, int axis) {
    double position = atoms->position[axis][row];
    space_wrap(&atoms->space, axis, &position);
    return position;
}

// The outermost cells also take what lies beyond them.
INLINE Cell cell_at(const Cells *cells, const double position[3]) {
    Cell cell;
    for (int axis = 0; axis < 3; axis++) {
        double place = (position[axis] - cells->lo[axis]) * cells->per_length[axis];
        cell.at[axis] = place >= cells->count[axis] ? cells->count[axis] - 1 : place > 0 ? (int)place : 0;
    }
    return cell;
}

// The box, and the cells within reach of it. Beyond a face that is not periodic there are none.
INLINE Box cells_around(const Cells *cells, Box box) {
    box = box_grow(box, cells->reach);
    for (int axis = 0; axis < 3; axis++) {
        if (cells->periodic[axis]) continue;
        if (box.lo[axis] < 0) box.lo[axis] = 0;
        if (box.hi[axis] > cells->count[axis]) box.hi[axis] = cells->count[axis];
    }
    return box;
}

// The cell of the grid that an index mirrors, and how many box lengths lie between them.
INLINE int cell_mirrored(const Cells *cells, int axis, int index, int *image) {
    for (*image = 0; index < 0; --*image) index += cells->count[axis];
    for (; index >= cells->count[axis]; ++*image) index -= cells->count[axis];
    return index;
}

// Goes through the atoms of the cells around one cell.
typedef struct {
    int32_t place; // in the sorted order
    int image[3];

    int32_t end;
    Box box;
    Cell next;
} CellWalk;

INLINE CellWalk cell_walk_around(const Cells *cells, Cell cell) {
    Box own = {{cell.at[0], cell.at[1], cell.at[2]}, {cell.at[0] + 1, cell.at[1] + 1, cell.at[2] + 1}};
    Box box = cells_around(cells, own);
    CellWalk walk = {0, {0, 0, 0}, 0, box, {{box.lo[0], box.lo[1], box.lo[2]}}};
    return walk;
}

INLINE bool cell_walk_next(CellWalk *walk, const Cells *cells) {
    for (walk->place++; walk->place >= walk->end;) {
        int *next = walk->next.at, at[3];
        if (next[2] == walk->box.hi[2]) return false;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = cell_mirrored(cells, axis, next[axis], &walk->image[axis]);
        // Cells that follow each other along x are one run of atoms.
        int length = (int)min_int(walk->box.hi[0] - next[0], cells->count[0] - at[0]);
        const int32_t *start = &cells->start[cell_number(cells, at[0], at[1], at[2])];
        walk->place = start[0];
        walk->end = start[length];
        if ((next[0] += length) < walk->box.hi[0]) continue;
        next[0] = walk->box.lo[0];
        if (++next[1] < walk->box.hi[1]) continue;
        next[1] = walk->box.lo[1];
        next[2]++;
    }
    return true;
}

INLINE bool cell_walk_is_unshifted(const CellWalk *walk) {
    return (walk->image[0] | walk->image[1] | walk->image[2]) == 0;
}
