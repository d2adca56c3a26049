// Where the atoms of a tile and its halo are. For kernel files.
//
// A *line* is the halo's cells at one y and z. Its atoms and ghosts get consecutive slots, in the order of
// their cells. A *place* counts the atoms and ghosts of all cells in that order, and goes on past the ends of
// a line, which starts again from the other end at a periodic face.
#pragma once

#include "md/neighbor/sites.h"

typedef struct {
    Box cells, halo;
    int line_count;
} Tile;

typedef struct {
    int32_t first_slot, first_place;
    int32_t begin, end; // the places of all the grid's cells at this y and z
    int32_t first_cell; // of those
    int16_t image_y, image_z;
    int32_t first_own,
        own_row; // the tile's own atoms in the lines before it, and the first one's row in this
    int32_t block_begin, block_end; // the places of the block's own atoms
    int32_t ghosts_before;          // those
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

INLINE int32_t cell_place(const Cells *cells, int64_t number) {
    return cells->start[number] + ghosts_before_cell(cells, number);
}

// The place of the first atom in the cell at x.
INLINE int32_t line_place(const Cells *cells, const TileLine *line, int x) {
    int image, mirrored = cell_mirrored(cells, 0, x, &image);
    return cell_place(cells, line->first_cell + mirrored) + image * (line->end - line->begin);
}

INLINE int32_t line_slot(const TileLine *line, int32_t place) {
    return line->first_slot + place - line->first_place;
}

// For one of the block's own atoms.
INLINE int32_t line_slot_of_row(const TileLine *line, int32_t row) {
    return line_slot(line, row + line->ghosts_before);
}

// The first rows of the line's cells, from that at x = 0.
INLINE const int32_t *line_starts(const Cells *cells, const TileLine *line) {
    return &cells->start[line->first_cell + cells->before[0]];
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
    const int32_t *start = line_starts(cells, &line);
    line.begin = cell_place(cells, line.first_cell);
    line.end = cell_place(cells, line.first_cell + cells->count[0]);
    line.ghosts_before = ghosts_before_cell(cells, line.first_cell + cells->before[0]);
    line.block_begin = start[0] + line.ghosts_before;
    line.block_end = start[cells->own[0]] + line.ghosts_before;
    line.first_place = line_place(cells, &line, tile->halo.lo[0]);
    line.first_slot = line_place(cells, &line, tile->halo.hi[0]) - line.first_place;
    line.own_row = start[tile->cells.lo[0]];
    line.first_own = box_contains(tile->cells, at) ? start[tile->cells.hi[0]] - line.own_row : 0;
    return line;
}

// Slots that hold consecutive rows of one periodic image along x.
typedef struct {
    int32_t row, count;
    int image;
} RowRun;

INLINE RowRun line_run(const Cells *cells, const TileLine *line, int32_t slot) {
    int32_t place = slot - line->first_slot + line->first_place;
    RowRun run;
    for (run.image = 0; place < line->begin; run.image--) place += line->end - line->begin;
    for (; place >= line->end; run.image++) place -= line->end - line->begin;
    const bool is_before = place < line->block_begin, is_after = place >= line->block_end;
    const int32_t from_atoms = place - (is_before ? line->block_begin : line->block_end);
    run.row = is_before || is_after ? cells->first_ghost + line->ghosts_before + from_atoms
                                    : place - line->ghosts_before;
    run.count = (is_before ? line->block_begin : is_after ? line->end : line->block_end) - place;
    return run;
}

// The x of slot 0: halfway from the tile's middle to its next repetition.
INLINE real tile_far_coordinate(const ListView *view, const Tile *tile) {
    double middle = view->first_x;
    for (int axis = 0; axis < 3; axis++)
        middle += 0.5 * (tile->cells.lo[axis] + tile->cells.hi[axis]) * view->x_per_cell[axis];
    return site_of_quanta(middle * view->per_quantum + 64 * QUANTA_PER_SPAN);
}

// What a slot holds.
typedef enum {
    STAGE_LISTED, // the site of the last rebuild, and its listing_mark
    STAGE_PLAIN,  // the site
    STAGE_TYPED,  // the site and the type
    STAGE_VALUED, // the site and a value for each atom
} Staging;

INLINE real real_with_bits(fixed bits) {
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The exclusion sides if there are exclusions, or else the low bits of the ID if there are special pairs.
INLINE uint32_t listing_mark(const ListView *view, int64_t row) {
    return view->exclusion_count || !view->specials.list ? exclusion_sides(view, row)
                                                         : (uint32_t)view->atoms.id[row];
}

// The marks that an atom's special neighbours may have are from `first` to `first + width`, modulo 2^32.
typedef struct {
    uint32_t first, width;
} MarkRange;

INLINE MarkRange special_marks(const ListView *view, int64_t row) {
    const Linkage *linkage = &view->specials.list[view->atoms.pattern[row]];
    MarkRange range = {(uint32_t)view->atoms.id[row] + (uint32_t)linkage->least_special,
                       view->exclusion_count
                           ? UINT32_MAX
                           : (uint32_t)linkage->most_special - (uint32_t)linkage->least_special};
    return range;
}

INLINE bool range_has_mark(MarkRange range, real mark) {
    unsigned_fixed bits;
    memcpy(&bits, &mark, sizeof bits);
    return (uint32_t)bits - range.first <= range.width;
}

// The fourth value of a row's slot.
INLINE real staged_value(const ListView *view, Staging staging, const real *values, int64_t row) {
    return staging == STAGE_LISTED   ? real_with_bits((fixed)listing_mark(view, row))
           : staging == STAGE_TYPED  ? real_with_bits(view->atoms.type[row])
           : staging == STAGE_VALUED ? values[row]
                                     : 0;
}

INLINE void shift_site(const ListView *view, Staging staging, const TileLine *line, int image_x,
                       real site[4]) {
    const int image[3] = {image_x, line->image_y, line->image_z};
    site_shift(staging == STAGE_LISTED ? &view->listed_edges : &view->frame.edges, image, site);
}

// The slots of one line that are within reach of the cell at x.
INLINE void line_window(const Cells *cells, const TileLine *line, int x, int32_t window[2]) {
    const Box own = {{x, 0, 0}, {x + 1, 1, 1}}, around = cells_around(cells, own);
    window[0] = line_slot(line, line_place(cells, line, around.lo[0]));
    window[1] = line_slot(line, line_place(cells, line, around.hi[0]));
}

// The y and z of the lines within reach of one.
INLINE Box lines_around(const Cells *cells, const Tile *tile, int number) {
    const int ny = box_extent(tile->halo, 1), y = tile->halo.lo[1] + number % ny,
              z = tile->halo.lo[2] + number / ny;
    Box own = {{0, y, z}, {1, y + 1, z + 1}};
    return cells_around(cells, own);
}
