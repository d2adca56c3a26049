#include "base/memory.h"
#include "device/sharing.h"
#include "device/upload.h"
#include "domain/party.h"
#include "md/slices.h"

static const char *const MESSAGES = "messages";

static bool is_peer(const MdBlock *block, const Ruler *ruler, int rank) {
    const Box own = block->place.owned, other = partition_box(block->place.partition, rank);
    bool is_near = rank != block->rank;
    for (int axis = 0; is_near && axis < 3; axis++)
        is_near = ruler_reaches(ruler, axis, other.lo[axis], other.hi[axis], own, block->parcels.range[axis]);
    return is_near;
}

static Status connect(Parcels *parcels, const int *ranks, int count) {
    bool is_same = count == parcels->values.peer_count;
    for (int i = 0; is_same && i < count; i++) is_same = parcels->values.peers[i].rank == ranks[i];
    if (is_same) return MOTE_OK;
    channel_release(&parcels->new_rows);
    channel_release(&parcels->values);
    channel_release(&parcels->sites);
    parcels->new_rows =
        (Channel){.tag = TAG_PARTICLES, .tells_sizes = true, .passes_letters = ranks_are_slices()};
    parcels->values = (Channel){.tag = TAG_GUARDS, .passes_letters = ranks_are_slices()};
    parcels->sites = (Channel){.tag = TAG_GUARDS, .passes_letters = ranks_are_slices() && count <= 2};
    for (int i = 0; i < count; i++) {
        TRY(channel_add_peer(&parcels->sites, ranks[i]));
        TRY(channel_add_peer(&parcels->new_rows, ranks[i]));
        TRY(channel_add_peer(&parcels->values, ranks[i]));
    }
    return MOTE_OK;
}

static Status list_peers(Md *md, int *ranks, Box *boxes) {
    MdBlock *block = md->block;
    const Ruler ruler = lists_ruler(md);
    const double range = md_ghost_range(md);
    for (int axis = 0; axis < 3; axis++) // with room for the rounding of sites
        block->parcels.range[axis] = ruler_span(&ruler, axis, range * (1 + 1e-5));
    int count = 0;
    for (int rank = 0; rank < block_rank_count(block); rank++) {
        if (!is_peer(block, &ruler, rank)) continue;
        ranks[count] = rank;
        boxes[count++] = partition_box(block->place.partition, rank);
    }
    TRY(connect(&block->parcels, ranks, count));
    return buffer_upload(&block->parcels.peer_boxes, md->device, boxes, (size_t)count * sizeof *boxes,
                         MESSAGES);
}

Status parcels_find_peers(Md *md) {
    const size_t rank_count = (size_t)block_rank_count(md->block);
    int *ranks = NULL;
    Box *boxes = NULL;
    Status status = ALLOCATE(ranks, rank_count);
    if (status == MOTE_OK) status = ALLOCATE(boxes, rank_count);
    if (status == MOTE_OK) status = list_peers(md, ranks, boxes);
    free(ranks);
    free(boxes);
    return status;
}

Status parcels_upload_cuts(Md *md, Queue *queue, Cuts *cuts) {
    const Partition *partition = md->block->place.partition;
    Buffer *buffer = &md->block->parcels.cuts;
    const size_t most_cuts = (size_t)block_rank_count(md->block);
    TRY(buffer_reserve(buffer, md->device, 3 * most_cuts * sizeof(int), MESSAGES));
    for (int axis = 0; axis < 3; axis++) {
        int *at = (int *)buffer->data + (size_t)axis * most_cuts;
        cuts->at[axis] = at;
        cuts->ranks[axis] = partition->ranks[axis];
        if (partition->ranks[axis] > 1)
            TRY(queue_upload(queue, at, partition->cuts[axis], (size_t)partition->ranks[axis] * sizeof(int)));
    }
    return MOTE_OK;
}

static Status pick_arguments(Md *md, Queue *queue, int bin_count, PickArgs *args) {
    Parcels *parcels = &md->block->parcels;
    TRY(RESIZE(parcels->picked, 2 * (size_t)bin_count + 1));
    TRY(buffer_reserve(&parcels->counts, md->device, ((size_t)bin_count + 1) * sizeof(int32_t), MESSAGES));
    *args = (PickArgs){.listed = lists_listed_positions(md),
                       .ruler = lists_ruler(md),
                       .owned = md->block->place.owned,
                       .groups = engine_atoms(md).groups,
                       .peers = parcels->peer_boxes.data,
                       .bin_count = bin_count,
                       .counts = parcels->counts.data};
    memcpy(args->range, parcels->range, sizeof args->range);
    return parcels_upload_cuts(md, queue, &args->cuts);
}

Status parcels_pick(Md *md, Queue *queue, pick_ghosts_entry *kernel, int bin_count) {
    Parcels *parcels = &md->block->parcels;
    const size_t counts_size = ((size_t)bin_count + 1) * sizeof(int32_t);
    PickArgs args;
    TRY(pick_arguments(md, queue, bin_count, &args));
    do {
        parcels->most_picked = max_int(parcels->most_picked, parcels->picked_count);
        TRY(scratch_reserve(&parcels->picks, md->device, (size_t)parcels->most_picked * sizeof(Pick),
                            MESSAGES));
        args.picks = parcels->picks.data;
        args.capacity = (int64_t)(parcels->picks.size / sizeof(Pick));
        TRY(queue_zero(queue, args.counts, counts_size));
        TRY(kernel(queue, md->block->count, &args));
        TRY(queue_download(queue, parcels->picked, args.counts, counts_size));
        parcels->picked_count = parcels->picked[bin_count];
    } while (parcels->picked_count > args.capacity);
    int32_t *firsts = &parcels->picked[bin_count];
    firsts[0] = 0;
    for (int bin = 0; bin < bin_count; bin++) firsts[bin + 1] = firsts[bin] + parcels->picked[bin];
    TRY(queue_upload(queue, args.counts, firsts, counts_size));
    TRY(scratch_reserve(&parcels->rows, md->device, (size_t)parcels->picked_count * sizeof(int32_t),
                        MESSAGES));
    TRY(order_picks(queue, parcels->picked_count,
                    &(PickOrderArgs){args.picks, args.counts, parcels->rows.data}));
    if (ranks_are_slices()) buffer_release(&parcels->picks); // for the next slice to use
    return MOTE_OK;
}

static Status run_on_letters(Queue *queue, const Channel *channel, bool are_sent, pack_parcel_entry *kernel,
                             ParcelArgs args, int64_t count) {
    for (const Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        const size_t size = are_sent ? peer->send_size : peer->receive_size;
        if (size == 0) continue;
        args.message = peer->letter.data;
        args.first_place = args.end_place;
        args.end_place += (int64_t)(size / packed_row_size(&args.columns));
        TRY(kernel(queue, args.places ? count : args.end_place - args.first_place, &args));
    }
    return MOTE_OK;
}

Status parcels_read(Queue *queue, const Channel *channel, pack_parcel_entry *kernel, ParcelArgs args,
                    int64_t count) {
    if (channel->passes_letters) return run_on_letters(queue, channel, false, kernel, args, count);
    args.message = channel->incoming.data;
    return kernel(queue, count, &args);
}

void parcels_discard(const Channel *channel) {
    for (int i = 0; i < channel->peer_count; i++) buffer_release(&channel->peers[i].letter);
}

Status parcels_make_room(Md *md, Channel *channel) {
    size_t size = 0;
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        size += peer->send_size;
        if (channel->passes_letters && peer->letter.size < peer->send_size)
            TRY(buffer_create_unset(&peer->letter, md->device, peer->send_size + peer->send_size / 16,
                                    MESSAGES));
    }
    return channel->passes_letters
               ? MOTE_OK
               : scratch_reserve(&md->block->parcels.outgoing, md->device, size, MESSAGES);
}

Status parcels_send(Md *md, Queue *queue, Channel *channel, ParcelArgs args, int64_t count) {
    TRY(parcels_make_room(md, channel));
    args.message = md->block->parcels.outgoing.data;
    TRY(channel->passes_letters ? run_on_letters(queue, channel, true, pack_parcel, args, count)
                                : pack_parcel(queue, count, &args));
    return channel_send(channel, queue, md->block->parcels.outgoing.data);
}

Status parcels_append(Md *md, Queue *queue, Channel *channel, unsigned carried_by, int64_t *count) {
    TRY(channel_receive(channel, queue));
    MdBlock *block = md->block;
    const Columns before = table_columns(&block->table, carried_by);
    *count = 0;
    for (int i = 0; i < channel->peer_count; i++)
        *count += (int64_t)(channel->peers[i].receive_size / packed_row_size(&before));
    const int64_t rows = block->count + *count;
    if (rows > MOST_ATOMS) return FAILED("one rank can hold at most %d atoms, with its ghosts", MOST_ATOMS);
    TRY(table_make_room(&block->table, rows, carried_by == CARRIED_BY_NEW_GHOST ? carried_by : 0));
    return parcels_read(queue, channel, unpack_parcel,
                        (ParcelArgs){table_columns(&block->table, carried_by), .first_row = block->count},
                        *count);
}

void parcels_release(Parcels *parcels) {
    channel_release(&parcels->new_rows);
    channel_release(&parcels->values);
    channel_release(&parcels->sites);
    channel_release(&parcels->far_rows);
    Buffer *buffers[] = {&parcels->cuts,  &parcels->peer_boxes, &parcels->counts,
                         &parcels->picks, &parcels->rows,       &parcels->outgoing};
    for (int i = 0; i < COUNT_OF(buffers); i++) buffer_release(buffers[i]);
    free(parcels->picked);
}
