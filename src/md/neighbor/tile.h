// Where the atoms of a tile and its halo are. For kernel files.
//
// A *line* is the halo's cells at one y and z. Its atoms are consecutive rows, which start again from the
// other end at a periodic face, and they get consecutive slots. A *place* is a row, continued past those
// ends.
#pragma once

#include "md/neighbor/sites.h"

typedef struct {
    Box cells, halo;
    int line_count;
} Tile;

typedef struct {
    int32_t first_slot, first_place;
    int32_t begin, end; // the rows of all the grid's cells at this y and z
    int32_t first_cell; // of those
    int16_t image_y, image_z;
    int32_t first_own,
        own_row; // the tile's own atoms in the lines before it, and the first one's row in this
} TileLine;

INLINE Tile tile_at(const ListView *view, Cell index) {
    Tile tile;
    tile.cells = block_tile_cells(&view->block, index);
    tile.halo = cells_around(&view->cells, tile.cells);
    tile.line_count = box_extent(tile.halo, 1) * box_extent(tile.halo, 2);
    return tile;
}

INLINE int tile_line_number(const Tile *tile, int y, int z) {
    return (z - tile->halo.lo[2]) * box_extent(tile->halo, 1) + y - tile->halo.lo[1];
}

// The place of the first atom in the cell at x.
INLINE int32_t line_place(const Cells *cells, const TileLine *line, int x) {
    int image, mirrored = cell_mirrored(cells, 0, x, &image);
    return cells->start[line->first_cell + mirrored] + image * (line->end - line->begin);
}

INLINE int32_t line_slot(const TileLine *line, int32_t place) {
    return line->first_slot + place - line->first_place;
}

// Gives the line with its own numbers of slots and own atoms in `first_slot` and `first_own`, still to be
// summed.
INLINE TileLine tile_line(const Cells *cells, const Tile *tile, int number) {
    const int ny = box_extent(tile->halo, 1);
    const Cell at = {{tile->cells.lo[0], tile->halo.lo[1] + number % ny, tile->halo.lo[2] + number / ny}};
    int image_y, image_z;
    int y = cell_mirrored(cells, 1, at.at[1], &image_y), z = cell_mirrored(cells, 2, at.at[2], &image_z);
    TileLine line;
    line.image_y = (int16_t)image_y;
    line.image_z = (int16_t)image_z;
    line.first_cell = (int32_t)cell_number(cells, 0, y, z);
    const int32_t *start = &cells->start[line.first_cell];
    line.begin = start[0];
    line.end = start[cells->count[0]];
    line.first_place = line_place(cells, &line, tile->halo.lo[0]);
    line.first_slot = line_place(cells, &line, tile->halo.hi[0]) - line.first_place;
    line.own_row = start[tile->cells.lo[0]];
    line.first_own = box_contains(tile->cells, at) ? start[tile->cells.hi[0]] - line.own_row : 0;
    return line;
}

// The row of a line's slot, and its periodic image along x.
INLINE int32_t line_row(const TileLine *line, int32_t slot, int *image) {
    int32_t row = slot - line->first_slot + line->first_place;
    for (*image = 0; row < line->begin; --*image) row += line->end - line->begin;
    for (; row >= line->end; ++*image) row -= line->end - line->begin;
    return row;
}

// The x of slot 0: beyond the widest tile, and as far short of its next repetition.
INLINE real tile_far_coordinate(const ListView *view, const Tile *tile) {
    double lo = view->cells.lo[0] + tile->cells.lo[0] / view->cells.per_length[0];
    return site_coordinate(view,
                           lo + (64 + 0.5 * (int)WIDEST_TILE_SPANS) * QUANTA_PER_SPAN / view->per_quantum);
}

// What a slot holds.
typedef enum {
    STAGE_LISTED, // the site of the last rebuild, and the exclusion sides
    STAGE_PLAIN,  // the site
    STAGE_TYPED,  // the site and the type
    STAGE_VALUED, // the site and a value for each atom
} Staging;

INLINE real real_with_bits(fixed bits) {
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE void load_site(const ListView *view, Staging staging, const real *values, int64_t row, real site[4]) {
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        site[axis] = staging == STAGE_LISTED ? view->listed_site[axis][row]
                                             : site_coordinate(view, view->atoms.position[axis][row]);
    site[3] = staging == STAGE_LISTED   ? real_with_bits((fixed)exclusion_sides(view, row))
              : staging == STAGE_TYPED  ? real_with_bits(view->atoms.type[row])
              : staging == STAGE_VALUED ? values[row]
                                        : 0;
}

INLINE void shift_site(const ListView *view, const TileLine *line, int image_x, real site[4]) {
    site[0] = site_shifted(view, site[0], 0, image_x);
    site[1] = site_shifted(view, site[1], 1, line->image_y);
    site[2] = site_shifted(view, site[2], 2, line->image_z);
}

// The slots of one line that are within reach of the cell at x.
INLINE void line_window(const Cells *cells, const Tile *tile, const TileLine *line, int x,
                        int32_t window[2]) {
    window[0] = line_slot(line, line_place(cells, line, (int)max_int(x - cells->reach[0], tile->halo.lo[0])));
    window[1] =
        line_slot(line, line_place(cells, line, (int)min_int(x + cells->reach[0] + 1, tile->halo.hi[0])));
}

// The y and z of the lines within reach of one.
INLINE Box lines_around(const Cells *cells, const Tile *tile, int number) {
    const int ny = box_extent(tile->halo, 1), y = tile->halo.lo[1] + number % ny,
              z = tile->halo.lo[2] + number / ny;
    Box own = {{0, y, z}, {1, y + 1, z + 1}};
    return cells_around(cells, own);
}
