// A block is the box of cells that one rank works on. It is made of tiles, which are aligned to global
// indices; the last tile along an axis may be cut short by the end of the domain.
#pragma once

#include "base/box.h"

typedef struct {
    Box domain; // all cells, from 0
    bool periodic[3];
    int tile_bits[3]; // a tile is 2^bits cells long
    Box owned;
    int guard[3]; // the cells beyond `owned` that mirror the neighbours
} Block;

// The tiles that cover a region, in global tile indices.
INLINE Box block_tiles(const Block *block, Box region) {
    Box tiles;
    for (int axis = 0; axis < 3; axis++) {
        tiles.lo[axis] = region.lo[axis] >> block->tile_bits[axis];
        tiles.hi[axis] = ((region.hi[axis] - 1) >> block->tile_bits[axis]) + 1;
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

// The border is the tiles whose cells the neighbours mirror; the core is the rest. Empty boxes are left out.
typedef struct {
    Box boxes[7]; // the border's, then the core
    int count;
} BlockRegions;

BlockRegions block_regions(const Block *block);
