// The size of the tiles, and the room for the lists. Neither changes a bit of the results.
#include "device/sharing.h"
#include "md/engine.h"
#include "md/forces.h"

static bool on_gpu(const Device *device) {
    return device->target == TARGET_CUDA;
}

Ruler lists_ruler(const Md *md) {
    return ruler_over(&md->block->lists.history.space, md->block->place.domain);
}

ListedPositions lists_listed_positions(const Md *md) {
    ListedPositions listed = {.per_quantum = QUANTA_PER_SPAN / md->block->lists.span};
    for (int axis = 0; axis < 3; axis++) {
        listed.position[axis] = table_column(&md->block->table, ATOM_POSITION, axis);
        listed.site[axis] = table_column(&md->block->table, ATOM_LISTED_SITE, axis);
    }
    return listed;
}

static double x_per_unit(const Cells *cells, int axis) {
    return space_edge(&cells->ruler.space, axis, 0) / cells->ruler.units[axis];
}

static void place_cells(ListView *view) {
    const Cells *cells = &view->cells;
    view->first_x = cells->ruler.space.lo[0];
    for (int axis = 0; cells->start && axis < 3; axis++) {
        view->first_x += cells->owned.lo[axis] * x_per_unit(cells, axis);
        view->x_per_cell[axis] = x_per_unit(cells, axis) / cells->per_unit[axis];
    }
}

static Linkages specials_of(const LinkageTable *table) {
    for (int level = 0; level < SPECIAL_LEVELS; level++)
        if (table->found.leaves_out[level]) return table->on_device;
    return (Linkages){0};
}

static void take_specials(const Md *md, ListView *view) {
    const Space *space = &md->block->lists.history.space;
    view->specials = specials_of(&md->forces->bonded.linkages);
    for (int axis = 0; axis < 3; axis++)
        view->half_box[axis] =
            space_is_periodic(space, axis) ? 0.5 * space_length(space, axis) * view->per_quantum : INFINITY;
}

ListView lists_view(const Md *md) {
    const NeighborLists *lists = &md->block->lists;
    const double per_quantum = QUANTA_PER_SPAN / lists->span;
    const int group = lists->hold_rows ? 1 : LIST_GROUP;
    ListView view = {
        .atoms = engine_atoms(md),
        .row_count = md->block->count + md->block->ghosts.count,
        .block = lists->block,
        .cells = lists->binning.cells,
        .per_quantum = per_quantum,
        .reach_squared = pow(lists->reach * per_quantum, 2),
        .frame = site_frame(&md->space, per_quantum, !md->run.minimizing),
        .listed_edges = site_edges(&lists->history.space, per_quantum),
        .exclusion_count = md->neighbor.exclusion_count,
        .entries = lists->are_stored && !lists->hold_rows ? lists->entries.data : NULL,
        .row_entries = lists->hold_rows ? lists->entries.data : NULL,
        // On the GPU, a warp's threads read their groups side by side.
        .row_stride = on_gpu(md->device) ? group : lists->capacity,
        .group_stride = on_gpu(md->device) ? md->block->count * group : group,
        .capacity = lists->capacity,
        .lengths = lists->lengths.data,
        .slot_count = lists->slot_count,
        .staging = lists->staging.data,
        .staging_size = lists->staging.size / (size_t)md->device->threads / 64 * 64,
    };
    for (int axis = 0; axis < 3; axis++)
        view.listed_site[axis] = table_column(&md->block->table, ATOM_LISTED_SITE, axis);
    place_cells(&view);
    ghosts_show_sites(md->block, &view);
    take_specials(md, &view);
    memcpy(view.exclusions, md->neighbor.exclusions, sizeof view.exclusions);
    return view;
}

ListView lists_many_body_view(const Md *md) {
    ListView view = lists_view(md);
    if (!md->forces->bonded.splits_specials) return view;
    view.specials = specials_of(&md->forces->bonded.many_body_linkages);
    view.entries = NULL;
    return view;
}

Status lists_make_room(Md *md, Buffer *buffer, size_t size) {
    if (size <= buffer->size) return MOTE_OK;
    if (block_has_neighbours(md->block)) size += size / 64; // its number of atoms wavers
    return buffer_create_unset(buffer, md->device, size, "neighbour lists");
}

typedef struct {
    double best_slots; // for speed
    double most_slots;
    int64_t least_tiles; // to keep the device busy
} TileLimits;

static TileLimits tile_limits(const Device *device) {
    enum { CPU_CACHE_SHARE = 160 << 10, GPU_OTHER_SHARED = 13 << 9 };
    const double slot_size = 4 * (double)device_real_size(device) + 1;
    if (!on_gpu(device))
        return (TileLimits){CPU_CACHE_SHARE / slot_size, MOST_SLOTS, 8 * (device->threads - 1)};
    const double shared = (double)device->shared_memory;
    return (TileLimits){(shared / 2 - GPU_OTHER_SHARED) / slot_size - SLOT_SLACK,
                        (shared - GPU_OTHER_SHARED) / slot_size - SLOT_SLACK,
                        3 * device->multiprocessors / 2};
}

static double halo_extent(const NeighborLists *lists, const int bits[3], int axis) {
    const Cells *cells = &lists->binning.cells;
    const int64_t before = max_int(-cells->seen.lo[axis], 1),
                  after = max_int(cells->seen.hi[axis] - cells->own[axis], 1);
    return (double)min_int((1 << bits[axis]) + before + after, box_extent(cells->seen, axis));
}

static double mean_slots(const Md *md, const int bits[3]) {
    const NeighborLists *lists = &md->block->lists;
    return 1 + halo_extent(lists, bits, 0) * halo_extent(lists, bits, 1) * halo_extent(lists, bits, 2) *
                   (double)md->block->count / (double)box_volume(lists->block.owned);
}

static bool has_room_for_lines(const NeighborLists *lists, const int bits[3]) {
    return halo_extent(lists, bits, 1) * halo_extent(lists, bits, 2) <= MOST_TILE_LINES;
}

static double tile_width(const Cells *cells, const int bits[3]) {
    double width = 0;
    for (int axis = 0; axis < 3; axis++)
        width += (double)min_int(1 << bits[axis], cells->own[axis]) * fabs(x_per_unit(cells, axis)) /
                 cells->per_unit[axis];
    return width;
}

static bool tiles_suit(const Md *md, const Block *block, TileLimits limits) {
    const NeighborLists *lists = &md->block->lists;
    const int *bits = block->tile_bits;
    return has_room_for_lines(lists, bits) && block_tile_count(block) >= limits.least_tiles &&
           tile_width(&lists->binning.cells, bits) <= WIDEST_TILE_SPANS * lists->span &&
           mean_slots(md, bits) * lists->crowding <= limits.best_slots;
}

// Doubles the tiles along each axis in turn, for as long as they suit.
static void grow_tiles(Md *md, TileLimits limits) {
    Block *block = &md->block->lists.block;
    memset(block->tile_bits, 0, sizeof block->tile_bits);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int axis = 0; axis < 3; axis++) {
            Block grown = *block;
            if (1 << grown.tile_bits[axis]++ >= block->domain.hi[axis] || !tiles_suit(md, &grown, limits))
                continue;
            *block = grown;
            has_grown = true;
        }
    }
}

static Status choose_tiles(Md *md, Queue *queue) {
    NeighborLists *lists = &md->block->lists;
    const int *bits = lists->block.tile_bits;
    const TileLimits limits = tile_limits(md->device);
    RebuildReport *on_device = lists->report.data, report;
    double slots = 0;
    do {
        grow_tiles(md, limits);
        if (!has_room_for_lines(lists, bits)) return MOTE_OK;
        TRY(queue_zero(queue, &on_device->slot_count, sizeof report.slot_count));
        TRY(count_slots(queue, block_tiles(&lists->block, lists->block.owned),
                        &(ListArgs){lists_view(md), on_device}));
        TRY(lists_read_report(md, &report));
        slots = from_ordered_bits(report.slot_count);
        // While the tiles are too full it can only rise, so that they shrink.
        double crowding = (slots + 0.5) / mean_slots(md, bits);
        lists->crowding = slots > limits.best_slots ? fmax(crowding, lists->crowding) : crowding;
    } while (slots > limits.best_slots && (bits[0] | bits[1] | bits[2]));
    lists->are_stored = slots <= limits.most_slots;
    lists->slot_count = lists->are_stored ? (int)slots : 0;
    return MOTE_OK;
}

static int capacity_for(const Md *md, double length) {
    const int unit = on_gpu(md->device) ? LIST_GROUP : 2 * LIST_GROUP; // whole vectors
    return (int)fmin(ceil((1.04 * length + 2) / unit) * unit, LONGEST_LIST);
}

static Status fill_lists(Md *md, Queue *queue) {
    NeighborLists *lists = &md->block->lists;
    RebuildReport *on_device = lists->report.data, report;
    const size_t count = (size_t)md->block->count, slot_size = LISTING_ARRAYS * device_real_size(md->device);
    const size_t entry_size = lists->hold_rows ? sizeof(RowEntry) : sizeof(uint16_t);
    TRY(lists_make_room(md, &lists->lengths, count * sizeof(uint16_t)));
    if (!on_gpu(md->device))
        TRY(buffer_reserve(&lists->staging, md->device,
                           (size_t)md->device->threads *
                               ((size_t)(lists->slot_count + SLOT_SLACK) * slot_size + 64),
                           "neighbour lists"));
    for (;;) { // the very first round only measures the lists
        TRY(lists_make_room(md, &lists->entries, count * (size_t)lists->capacity * entry_size));
        const ListArgs args = {lists->hold_rows ? lists_many_body_view(md) : lists_view(md), on_device};
        TRY(lists->hold_rows ? build_row_lists(queue, md->block->count, &args)
                             : build_lists(queue, lists->block.owned, &args));
        TRY(lists_read_report(md, &report));
        if (!report.too_long) return MOTE_OK;
        TRY(queue_zero(queue, &on_device->too_long, sizeof report.too_long));
        double longest = from_ordered_bits(report.too_long);
        lists->are_stored = longest <= LONGEST_LIST;
        if (!lists->are_stored && lists->hold_rows)
            return FAILED("an atom has more than %d others within the cutoff and skin of a three-body style",
                          LONGEST_LIST);
        if (!lists->are_stored) return MOTE_OK;
        lists->capacity = capacity_for(md, longest);
    }
}

Status lists_build(Md *md, Queue *queue) {
    NeighborLists *lists = &md->block->lists;
    const Cells *cells = &lists->binning.cells;
    Block *block = &lists->block;
    *block = (Block){0};
    for (int axis = 0; axis < 3; axis++) block->domain.hi[axis] = block->owned.hi[axis] = cells->own[axis];
    lists->are_stored = lists->hold_rows;
    if (md->pair && !lists->hold_rows && md->block->count > 0) TRY(choose_tiles(md, queue));
    return lists->are_stored ? fill_lists(md, queue) : MOTE_OK;
}

Box lists_core(const NeighborLists *lists) {
    const Cells *cells = &lists->binning.cells;
    Box core = lists->block.owned;
    for (int axis = 0; axis < 3; axis++) {
        const int tile = 1 << lists->block.tile_bits[axis], own = cells->own[axis];
        if (cells->count[axis] == own) continue;
        if (cells->seen.lo[axis] < 0) core.lo[axis] = tile;
        if (cells->seen.hi[axis] > own) core.hi[axis] = (own - 1) / tile * tile;
    }
    return core;
}

Status md_count_neighbors(Md *md, int64_t *count) {
    *count = 0;
    if (!md->pair || !md->engine->lists_are_current) return MOTE_OK;
    Sums *sums = &md->engine->count;
    TRY(count_listed(md_queue(md), md->block->count, &(ListCountArgs){lists_view(md), sums->terms}));
    return engine_read_count(md, count);
}

void lists_release(NeighborLists *lists) {
    binning_release(&lists->binning);
    buffer_release(&lists->report);
    buffer_release(&lists->entries);
    buffer_release(&lists->lengths);
    buffer_release(&lists->staging);
}
