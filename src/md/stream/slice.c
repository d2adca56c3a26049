// A slice's way from its parcel into a block and back. Blocks are used again, with the room that they have.
#include "base/memory.h"
#include "md/restart/restart.h"
#include "md/stream/state.h"

#include <string.h>

typedef struct {
    Orders orders;
    int64_t has_sites;
    ListHistory history;
} Label;

enum { LABEL_NUMBERS = sizeof(Label) / sizeof(int64_t), KEPT = CARRIED_BY_MIGRATION | CARRIED_BETWEEN_STEPS };

void turn_to_slice(void *state, Visit *visit) {
    Streaming *streaming = state;
    Md *md = streaming->md;
    Slice *slice = visit ? visit->own : NULL;
    *(streaming->current ? &streaming->current->step : &streaming->home_step) = md->step;
    streaming->current = slice;
    md->block = slice ? slice->block : md->engine->home;
    md->step = slice ? slice->step : streaming->home_step;
    md->version++;
}

static Status take_block(Streaming *streaming, MdBlock **block) {
    if (streaming->spare_count > 0) {
        *block = streaming->spare_blocks[--streaming->spare_count];
        return MOTE_OK;
    }
    // So that giving it back cannot fail.
    TRY(memory_resize(&streaming->spare_blocks, (size_t)++streaming->block_count, sizeof(MdBlock *)));
    return md_create_block(streaming->md, block);
}

// At the end of a sweep many slices are done at once, and their parcels need the room.
static void give_back_block(Streaming *streaming, MdBlock *block) {
    streaming->most_rows = max_int(streaming->most_rows, block->table.capacity);
    streaming->most_picked = max_int(streaming->most_picked, block->parcels.most_picked);
    if (streaming->spare_count > 0) buffer_release(&block->lists.entries);
    streaming->spare_blocks[streaming->spare_count++] = block;
}

void release_blocks(Streaming *streaming) {
    while (streaming->spare_count > 0) md_destroy_block(streaming->spare_blocks[--streaming->spare_count]);
    free(streaming->spare_blocks);
    streaming->spare_blocks = NULL;
    streaming->block_count = 0;
}

Status visit_slice(Streaming *streaming, Visit *visit, SliceWork *work) {
    Md *md = streaming->md;
    Slice slice = {streaming, visit, .step = visit->first};
    TRY(take_block(streaming, &slice.block));
    slice.block->table.capacity = max_int(slice.block->table.capacity, streaming->most_rows);
    slice.block->parcels.most_picked = streaming->most_picked;
    streaming->first = visit->first;
    streaming->last = visit->last;
    visit->own = &slice;
    turn_to_slice(streaming, visit);
    md_place_block(md, &streaming->partition, visit->parcel.slice);
    Status status = work(&slice);
    if (status == MOTE_OK)
        status = queue_wait(md_queue(md)); // the next slice has another queue
    else if (visit_overlap(visit, false) == MOTE_OK && engine_check_own_faults(md) != MOTE_OK)
        status = MOTE_FAILED;
    visit->own = NULL;
    turn_to_slice(streaming, NULL);
    give_back_block(streaming, slice.block);
    return status;
}

// The same table, in which the attributes that are left out are carried by nothing.
static Table chosen_attributes(const Table *table, bool with_sites, bool with_waiting) {
    Table chosen = *table;
    if (!with_sites) chosen.attributes[ATOM_LISTED_SITE].carried_by = 0;
    for (int i = 0; i < chosen.attribute_count && !with_waiting; i++)
        if (restart_attribute_waits(chosen.attributes[i])) chosen.attributes[i].carried_by = 0;
    return chosen;
}

Columns slice_columns(const Table *table, unsigned carried_by, bool with_sites, bool with_waiting) {
    const Table chosen = chosen_attributes(table, with_sites, with_waiting);
    return table_columns(&chosen, carried_by);
}

static Columns kept_columns(const Slice *slice) {
    return slice_columns(&slice->block->table, KEPT, slice->has_sites, false);
}

// The columns pass between parcel and table without a copy.
static void swap_kept_columns(Slice *slice, LooseRows *rows) {
    const Table chosen = chosen_attributes(&slice->block->table, slice->has_sites, false);
    int numbers[TABLE_MAX_COLUMNS];
    table_column_numbers(&chosen, KEPT, numbers);
    loose_rows_swap(rows, &slice->block->table, numbers);
}

static Status obey(Streaming *streaming, Orders orders) {
    Md *md = streaming->md;
    if (streaming->place > 0) streaming->orders = orders;
    md->engine->rebuild_interval = (int)streaming->orders.rebuild_interval;
    return streaming->orders.stop_step > 0 && !md->has_stopped
               ? md_stop_after(md, streaming->orders.stop_step)
               : MOTE_OK;
}

Status slice_unpack(Slice *slice) {
    Md *md = slice->streaming->md;
    Parcel *parcel = &slice->visit->parcel;
    int64_t numbers[LABEL_NUMBERS];
    Label label;
    for (int i = 0; i < LABEL_NUMBERS; i++) numbers[i] = parcel_take_number(parcel);
    memcpy(&label, numbers, sizeof label);
    slice->has_sites = label.has_sites;
    if (md->running) TRY(obey(slice->streaming, label.orders));

    const Columns like = kept_columns(slice);
    LooseRows rows = {0};
    Status status = parcel_take_rows(parcel, md_queue(md), &like, &rows);
    if (status == MOTE_OK) swap_kept_columns(slice, &rows);
    loose_rows_release(&rows);
    parcel_clear(parcel);
    TRY(status);
    TRY(table_make_room(&slice->block->table, rows.count, 0));
    return md_take_rows(md, rows.count, slice->has_sites ? &label.history : NULL);
}

Status slice_pack(Slice *slice) {
    Md *md = slice->streaming->md;
    Parcel *parcel = &slice->visit->parcel;
    const Label label = {slice->streaming->orders, slice->has_sites, slice->block->lists.history};
    int64_t numbers[LABEL_NUMBERS];
    memcpy(numbers, &label, sizeof label);
    for (int i = 0; i < LABEL_NUMBERS; i++) TRY(parcel_put_number(parcel, numbers[i]));

    TRY(visit_begin_packing(slice->visit));
    LooseRows rows = {slice->block->count, kept_columns(slice), {{0}}};
    swap_kept_columns(slice, &rows);
    const Status status = parcel_put_rows(parcel, md_queue(md), &rows);
    loose_rows_release(&rows);
    return status;
}
