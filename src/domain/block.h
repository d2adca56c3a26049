// A block is the box of cells that one rank works on. It is made of tiles, which are aligned to global
// indices; the last tile along an axis may be cut short by the end of the domain.
#pragma once

#include "base/box.h"

typedef struct {
    Box domain; // all cells, from 0
    bool periodic[3];
    int tile_bits[3];                  // a tile is 2^bits cells long
    const struct Partition *partition; // on the host; NULL for a block that is the whole domain on every rank
    Box owned;                         // may be empty
    int guard[3];                      // the cells beyond `owned` that mirror the neighbours
} Block;

// Whether a box reaches from end to end of the domain along an axis, and so has no other block beside it
// there.
INLINE bool block_axis_is_whole(const Block *block, Box box, int axis) {
    return box.lo[axis] == 0 && box.hi[axis] == block->domain.hi[axis];
}

// The tiles that cover a region, in global tile indices.
INLINE Box block_tiles(const Block *block, Box region) {
    Box tiles;
    for (int axis = 0; axis < 3; axis++) {
        tiles.lo[axis] = region.lo[axis] >> block->tile_bits[axis];
        tiles.hi[axis] =
            box_extent(region, axis) ? ((region.hi[axis] - 1) >> block->tile_bits[axis]) + 1 : tiles.lo[axis];
    }
    return tiles;
}

INLINE Box block_tile_cells(const Block *block, Cell tile) {
    Box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = tile.at[axis] << block->tile_bits[axis];
        cells.hi[axis] = (int)min_int(cells.lo[axis] + (1 << block->tile_bits[axis]), block->domain.hi[axis]);
    }
    return cells;
}

// A tile's place in the block's per-tile arrays.
INLINE int64_t block_tile_index(const Block *block, Cell tile) {
    return box_index(block_tiles(block, block->owned), tile);
}

INLINE int64_t block_tile_count(const Block *block) {
    return box_volume(block_tiles(block, block->owned));
}

// The border is the tiles whose cells the neighbours mirror; the core is the rest.
typedef struct {
    Box border[6], core; // the core may be empty
    int border_count;
} BlockRegions;

// Only cuts between blocks make a border, unless `all_sides` is set.
BlockRegions block_regions(const Block *block, bool all_sides);
