// Positions in fixed point from the corner of a tile, so that they are as exact in the last tile as in the
// first.
#pragma once

#include "device/lanes.h"
#include "pic/particles/view.h"

INLINE fixed one_cell(int dims) {
    return (fixed)1 << fraction_bits(REAL_BITS, dims);
}

typedef struct {
    Cell tile;
    int64_t index;
    Box cells;
    fixed extent[3];
} TileFrame;

INLINE TileFrame tile_frame(const SpeciesView *species, Cell tile, int dims) {
    TileFrame frame;
    frame.tile = tile;
    frame.index = block_tile_index(&species->tiled.block, tile);
    frame.cells = block_tile_cells(&species->tiled.block, tile);
    UNROLL
    for (int axis = 0; axis < 3; axis++) frame.extent[axis] = box_extent(frame.cells, axis) * one_cell(dims);
    return frame;
}

// The frame of the tile with that place in the block's per-tile arrays.
INLINE TileFrame tile_frame_at(const SpeciesView *species, int64_t index) {
    const Block *block = &species->tiled.block;
    return tile_frame(species, box_cell(block_tiles(block, block->owned), index), species->grid.dims);
}

// The nodes of one tile and around it, from -margin on, with x fastest.
typedef struct {
    int margin[3], edge[3], stride[3], nodes;
} TileWindow;

INLINE TileWindow tile_window(int dims, int margin, int edge) {
    TileWindow window;
    window.nodes = 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        window.margin[axis] = axis_is_active(dims, axis) ? margin : 0;
        window.edge[axis] = axis_is_active(dims, axis) ? edge : 1;
        window.stride[axis] = window.nodes;
        window.nodes *= window.edge[axis];
    }
    return window;
}

// In metres.
INLINE void position_in_space(const SpeciesView *species, const TileFrame *frame, int64_t row,
                              double position[3]) {
    const int dims = species->grid.dims;
    for (int axis = 0; axis < 3; axis++) {
        double cells =
            axis_is_active(dims, axis) ? (double)species->position[axis][row] / (double)one_cell(dims) : 0;
        position[axis] = grid_position(&species->grid, axis, frame->cells.lo[axis] + cells);
    }
}

INLINE lanes_fixed direction_of(const lanes_fixed position[3], const fixed extent[3], int dims) {
    lanes_fixed direction = splat_fixed(DIRECTION_STAY);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (!axis_is_active(dims, axis)) continue;
        const fixed stride = axis == 0 ? 1 : axis == 1 ? 3 : 9;
        direction += choose_fixed(position[axis] >= extent[axis], splat_fixed(stride), splat_fixed(0));
        direction -= choose_fixed(position[axis] < 0, splat_fixed(stride), splat_fixed(0));
    }
    return direction;
}

// Tells the store how many particles will leave in a direction.
INLINE void announce_leavers(const SpeciesView *species, const TileFrame *frame, int direction, int count) {
    if (count == 0 || direction == DIRECTION_STAY) return;
    int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
    Cell tile = frame->tile;
    tiled_announce(&species->tiled, frame->index, tile_step(&species->tiled, &tile, step), count);
}

// The way out of a tile in one direction.
typedef struct {
    Route route;
    fixed shift[3]; // of a position, into the frame of the next tile
} TileExit;

INLINE TileExit tile_exit(const SpeciesView *species, const TileFrame *frame, int step[3], int dims) {
    Cell tile = frame->tile;
    const int64_t target = tile_step(&species->tiled, &tile, step);
    const Box cells = block_tile_cells(&species->tiled.block, tile);
    TileExit way;
    way.route = tiled_route(&species->tiled, tile, target);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        way.shift[axis] = step[axis] > 0   ? -frame->extent[axis]
                          : step[axis] < 0 ? box_extent(cells, axis) * one_cell(dims)
                                           : 0;
    return way;
}
