#include "base/memory.h"
#include "device/sharing.h"
#include "domain/ranks.h"
#include "md/slices.h"

Status scratch_reserve(Buffer *buffer, Device *device, size_t size, const char *purpose) {
    if (size <= buffer->size) return MOTE_OK;
    return buffer_create_unset(buffer, device, size + size / 8, purpose);
}

static Status equip(Md *md, MdBlock *block) {
    const MdBlock *home = md->engine->home;
    if (home)
        TRY(table_create(&block->table, md->device, home->table.attributes, home->table.attribute_count));
    TRY(buffer_reserve(&block->fault, md->device, sizeof(Fault), "faults"));
    TRY(buffer_reserve(&block->lists.report, md->device, sizeof(RebuildReport), "neighbour lists"));
    block->lists.crowding = 1;
    return sums_create(&block->tallies.sums, md->device, PART_COUNT * PART_SUMS, 0);
}

Status md_create_block(Md *md, MdBlock **block) {
    MdBlock *created = NULL;
    TRY(ALLOCATE(created, 1));
    Status status = equip(md, created);
    if (status == MOTE_OK)
        *block = created;
    else
        md_destroy_block(created);
    return status;
}

void md_destroy_block(MdBlock *block) {
    if (!block) return;
    table_release(&block->table);
    lists_release(&block->lists);
    ghosts_release(&block->ghosts);
    links_release(&block->links);
    parcels_release(&block->parcels);
    sums_release(&block->tallies.sums);
    sums_release(&block->layer_sums);
    Buffer *buffers[] = {&block->tallies.per_atom, &block->pair_room.queue, &block->pair_room.values,
                         &block->pair_room.totals, &block->fix_terms,       &block->fault};
    for (int i = 0; i < COUNT_OF(buffers); i++) buffer_release(buffers[i]);
    free(block);
}

void md_place_block(Md *md, const Partition *partition, int index) {
    MdBlock *block = md->block;
    block->rank = index;
    block->place = (Block){.partition = partition, .owned = partition_box(partition, index)};
    for (int axis = 0; axis < 3; axis++)
        block->place.domain.hi[axis] = partition->cuts[axis][partition->ranks[axis]];
}

Status md_take_rows(Md *md, int64_t count, const ListHistory *history) {
    const NeighborLists *model = &md->engine->home->lists;
    MdBlock *block = md->block;
    NeighborLists *lists = &block->lists;
    block->count = count;
    block->ghosts.count = 0;
    block->tallies.made = 0;
    block->owes_stage = false;
    lists->reach = model->reach;
    lists->span = model->span;
    lists->least_ghost_range = model->least_ghost_range;
    lists->hold_rows = model->hold_rows;
    lists->history = history ? *history : (ListHistory){0};
    lists->are_missing = true;
    lists->rebuild_is_forced = !history;
    lists->lost = 0;
    lists->unseen_move = lists->fastest_move = 0;
    return queue_zero(md_queue(md), lists->report.data, sizeof(RebuildReport));
}

void md_plan_for_slices(Md *md, int interval) {
    md->engine->plans_for_slices = true;
    md->engine->rebuild_interval = interval;
}

double md_ghost_range(const Md *md) {
    const NeighborLists *lists = &md->block->lists;
    return fmax(fmax(lists->reach, lists->least_ghost_range), md->neighbor.ghost_cutoff);
}

static bool grid_is_as_asked(const Md *md) {
    const int *ranks = md->engine->partition.ranks;
    bool suits = ranks[0] * ranks[1] * ranks[2] == rank_count();
    for (int axis = 0; axis < 3; axis++)
        suits = suits && (md->ranks[axis] == 0 || md->ranks[axis] == ranks[axis]);
    return suits;
}

Status engine_cut_box(Md *md) {
    enum { TILES_ALONG_LONGEST = 1 << 18 };
    if (grid_is_as_asked(md)) return MOTE_OK;
    const Space *space = &md->space;
    double longest = 0;
    for (int axis = 0; axis < space->dimensions; axis++)
        longest = fmax(longest, space_thickness(space, axis));
    Block whole = {.domain = {{0, 0, 0}, {1, 1, 1}}};
    for (int axis = 0; axis < space->dimensions; axis++) { // in the box's proportions
        const double tiles = rint(TILES_ALONG_LONGEST * space_thickness(space, axis) / longest);
        whole.domain.hi[axis] = 2 * (int)fmax(tiles, 16.0 * rank_count());
        whole.tile_bits[axis] = 1;
        whole.periodic[axis] = space_is_periodic(space, axis);
    }
    Partition *partition = &md->engine->partition;
    partition_release(partition);
    Status status = partition_create(partition, &whole, md->ranks);
    if (status == MOTE_OK)
        md_place_block(md, partition, rank_index());
    else
        partition_release(partition);
    return status;
}
