// Rows go to the blocks that have their listed positions, and are sorted into cells there.
#include "domain/party.h"
#include "domain/ranks.h"
#include "md/engine.h"

#include <inttypes.h>

static const char *const MIGRATE = "migrate";

// After a rebuild the forces are found anew.
static unsigned moving_attributes(const Md *md) {
    return md->block->lists.rebuild_is_due ? CARRIED_BY_MIGRATION
                                           : CARRIED_BY_MIGRATION | CARRIED_BETWEEN_STEPS;
}

static bool migration_is_due(void *state, int64_t steps_before) {
    (void)steps_before;
    const MdBlock *block = ((const Md *)state)->block;
    return block_has_neighbours(block) && (block->lists.rebuild_is_due || block->lists.rows_are_scattered);
}

static Status find_leavers(void *state, const PhaseCall *call) {
    Md *md = state;
    TRY(parcels_find_peers(md));
    return parcels_pick(md, call->queue, pick_leavers, block_rank_count(md->block));
}

// The leavers whose new owners are no peers.
static int64_t count_strays(const Parcels *parcels) {
    int64_t strays = parcels->picked_count;
    for (int i = 0; i < parcels->new_rows.peer_count; i++)
        strays -= parcels->picked[parcels->new_rows.peers[i].rank];
    return strays;
}

static Status look_for_strays(void *subject, Queue *queue) {
    (void)queue;
    MdBlock *block = ((Md *)subject)->block;
    int64_t strays = count_strays(&block->parcels);
    ranks_sum(&strays, 1);
    block->lists.rows_are_scattered |= strays > 0;
    return MOTE_OK;
}

// A slice's rows are never further than in its neighbours.
static bool rows_may_go_far(const MdBlock *block) {
    return block->lists.rows_are_scattered && !ranks_are_slices();
}

static Channel *leavers_channel(MdBlock *block) {
    return rows_may_go_far(block) ? &block->parcels.far_rows : &block->parcels.new_rows;
}

static Status send_leavers(void *subject, Queue *queue) {
    Md *md = subject;
    MdBlock *block = md->block;
    Parcels *parcels = &block->parcels;
    Channel *channel = leavers_channel(block);
    if (rows_may_go_far(block)) {
        channel_release(channel);
        *channel = (Channel){.tag = TAG_PARTICLES, .tells_sizes = true};
        for (int rank = 0; rank < block_rank_count(block); rank++)
            if (rank != block->rank) TRY(channel_add_peer(channel, rank));
    } else if (count_strays(parcels) > 0) {
        error_record(md->run.origin,
                     "by step %" PRId64
                     ", an atom had passed through a whole block since the neighbour lists "
                     "were built: use \"neigh_modify check yes\", or fewer blocks",
                     md->step);
        return MOTE_FAILED;
    }
    const ParcelArgs args = {table_columns(&block->table, moving_attributes(md)), .rows = parcels->rows.data,
                             .groups = engine_atoms(md).groups};
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++)
        peer->send_size = (size_t)parcels->picked[peer->rank] * packed_row_size(&args.columns);
    block->lists.dropped += parcels->picked_count;
    transport()->tiles = box_volume(block->lists.block.owned);
    if (block->pass != PASS_SETUP) {
        block->migrated += parcels->picked_count;
        transport()->migrated += parcels->picked_count;
    }
    return parcels_send(md, queue, channel, args, parcels->picked_count);
}

static Status receive_leavers(void *subject, Queue *queue) {
    Md *md = subject;
    MdBlock *block = md->block;
    int64_t arrivals = 0;
    TRY(parcels_append(md, queue, leavers_channel(block), moving_attributes(md), &arrivals));
    parcels_discard(leavers_channel(block));
    block->count += arrivals;
    if (!rows_may_go_far(block)) return MOTE_OK;
    TRY(queue_wait(queue)); // these may be far larger than a step needs
    channel_release(&block->parcels.far_rows);
    buffer_release(&block->parcels.outgoing);
    return MOTE_OK;
}

// The columns of the table, laid end to end in the room that starts at `room`. Returns their size.
static size_t lay_out_columns(Columns *columns, char *room, int64_t rows) {
    size_t size = 0;
    // The wide ones come first, to keep them aligned.
    for (int column = columns->count - 1; column >= 0; column--) {
        if (room) columns->data[column] = room + size;
        size += (size_t)rows * (column < columns->narrow_count ? sizeof(NarrowValue) : sizeof(WideValue));
    }
    return size;
}

// A tilt widens a cell along x, and sites must not repeat within it.
static double widest_cell(const Md *md, const Space *space) {
    const double *tilt = space->tilt;
    const double slant =
        fabs(tilt[TILT_XY]) / space_thickness(space, 1) + fabs(tilt[TILT_XZ]) / space_length(space, 2);
    return md->pair ? 0.5 * WIDEST_TILE_SPANS * md->block->lists.span / (1 + 2 * slant) : INFINITY;
}

// A slice gives its columns away after each visit anyway, and so saves the copy back.
static Status reorder_into_new_columns(Md *md, Queue *queue, const int32_t *rows) {
    Table *table = &md->block->table, old;
    const unsigned moving = moving_attributes(md);
    Status status = table_renew(table, moving, md->block->count, &old);
    if (status == MOTE_OK)
        status = move_rows(queue, md->block->count,
                           &(MoveArgs){table_columns(table, moving), table_columns(&old, moving), rows});
    table_release(&old);
    return status;
}

// The rows that are in no group, as they are lost or have left, are dropped.
static Status sort_rows(void *state, const PhaseCall *call) {
    Md *md = state;
    MdBlock *block = md->block;
    NeighborLists *lists = &block->lists;
    const Atoms atoms = engine_atoms(md);
    const Columns table = table_columns(&block->table, moving_attributes(md));
    Columns sorted = table;
    size_t columns_size = lay_out_columns(&sorted, NULL, atoms.count);
    TRY(lists_make_room(md, &lists->entries, columns_size + (size_t)(atoms.count + 1) * sizeof(int32_t)));
    lay_out_columns(&sorted, lists->entries.data, atoms.count);
    int32_t *rows = (int32_t *)((char *)lists->entries.data + columns_size);
    const Ruler ruler = lists_ruler(md);
    const ListedPositions listed = lists_listed_positions(md);
    const BinningRequest request = {lists->reach, widest_cell(md, &ruler.space), rows, lists->entries.data};
    TRY(binning_sort_block(&lists->binning, call->queue, &atoms, request, &listed, &ruler,
                           block->place.owned));
    block->count -= lists->dropped;
    lists->dropped = block->ghosts.count = 0;
    if (!migration_is_due(md, 0) && block_has_neighbours(block)) TRY(parcels_find_peers(md));
    if (ranks_are_slices()) return reorder_into_new_columns(md, call->queue, rows);
    TRY(move_rows(call->queue, block->count, &(MoveArgs){sorted, table, rows}));
    return move_rows(call->queue, block->count, &(MoveArgs){table, sorted, NULL});
}

Status migration_add_phases(Md *md, PhaseList *phases, bool may_ask_all) {
    Phase finding = {.name = MIGRATE, .run = find_leavers, .is_due = migration_is_due, .state = md};
    if (may_ask_all) finding.then[0] = (Exchange){EXCHANGE_GLOBAL, MIGRATE, look_for_strays, .subject = md};
    TRY(phases_append(phases, finding));
    const Exchange leavers = {EXCHANGE_MIGRATE, MIGRATE, NULL, md, send_leavers, receive_leavers};
    TRY(phases_append(phases,
                      (Phase){.name = MIGRATE, .is_due = migration_is_due, .state = md, .then = {leavers}}));
    return phases_append(
        phases, (Phase){.name = "neighbours", .run = sort_rows, .is_due = lists_are_due, .state = md});
}
