#include "domain/block.h"

static void add_region(BlockRegions *regions, Box box) {
    if (box_volume(box) > 0) regions->boxes[regions->count++] = box;
}

BlockRegions block_regions(const Block *block) {
    BlockRegions regions = {0};
    Box core = block->owned;
    for (int axis = 2; axis >= 0; axis--) {
        if (block->guard[axis] == 0) continue;
        int tile = 1 << block->tile_bits[axis];
        int lo = (int)min_int(divide_up(core.lo[axis] + block->guard[axis], tile) * tile, core.hi[axis]);
        int hi = (int)max_int((core.hi[axis] - block->guard[axis]) & -tile, lo);
        add_region(&regions, box_slab(core, axis, core.lo[axis], lo));
        add_region(&regions, box_slab(core, axis, hi, core.hi[axis]));
        core = box_slab(core, axis, lo, hi);
    }
    add_region(&regions, core);
    return regions;
}
