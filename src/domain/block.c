#include "domain/block.h"

static void add_border(BlockRegions *regions, Box box) {
    if (box_volume(box) > 0) regions->border[regions->border_count++] = box;
}

BlockRegions block_regions(const Block *block, bool all_sides) {
    BlockRegions regions = {0};
    Box core = block->owned;
    for (int axis = 2; axis >= 0; axis--) {
        if (block->guard[axis] == 0 || (!all_sides && block_axis_is_whole(block, block->owned, axis)))
            continue;
        // A tile's reach counts from its last node, which is the first of the next tile.
        int tile = 1 << block->tile_bits[axis], width = block->guard[axis] + 1;
        int lo = (int)min_int(divide_up(core.lo[axis] + width, tile) * tile, core.hi[axis]);
        int hi = (int)max_int((core.hi[axis] - width) & -tile, lo);
        add_border(&regions, box_slab(core, axis, core.lo[axis], lo));
        add_border(&regions, box_slab(core, axis, hi, core.hi[axis]));
        core = box_slab(core, axis, lo, hi);
    }
    regions.core = core;
    return regions;
}
