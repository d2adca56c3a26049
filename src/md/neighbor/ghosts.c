#include "base/memory.h"
#include "md/engine.h"

Status ghosts_send_new(void *subject, Queue *queue) {
    Md *md = subject;
    Parcels *parcels = &md->block->parcels;
    Channel *channel = &parcels->new_rows;
    TRY(parcels_pick(md, queue, pick_ghosts, channel->peer_count));
    const ParcelArgs args = {table_columns(&md->block->table, CARRIED_BY_NEW_GHOST),
                             .rows = parcels->rows.data};
    for (int i = 0; i < channel->peer_count; i++)
        channel->peers[i].send_size = (size_t)parcels->picked[i] * packed_row_size(&args.columns);
    return parcels_send(md, queue, channel, args, parcels->picked_count);
}

// They are unpacked twice: as they came, and then in the order of their cells.
Status ghosts_receive_new(void *subject, Queue *queue) {
    Md *md = subject;
    MdBlock *block = md->block;
    Ghosts *ghosts = &block->ghosts;
    Channel *channel = &block->parcels.new_rows;
    ghosts->have_sent_sites = false;
    TRY(parcels_append(md, queue, channel, CARRIED_BY_NEW_GHOST, &ghosts->count));
    const size_t column = (size_t)(ghosts->count + 1) * sizeof(int32_t);
    TRY(scratch_reserve(&ghosts->places, md->device, column, "ghosts"));
    TRY(lists_make_room(md, &block->lists.entries, BINNING_SCRATCH_COLUMNS * column));
    const Atoms atoms = engine_atoms(md);
    const ListedPositions listed = lists_listed_positions(md);
    const BinningRequest request = {.rows = ghosts->places.data, .scratch = block->lists.entries.data};
    TRY(binning_sort_ghosts(&block->lists.binning, queue, &atoms, request, &listed, ghosts->count));
    const ParcelArgs args = {table_columns(&block->table, CARRIED_BY_NEW_GHOST), block->count,
                             .places = ghosts->places.data};
    TRY(RESIZE(ghosts->received, (size_t)channel->peer_count + 1));
    for (int i = 0; i < channel->peer_count; i++)
        ghosts->received[i] = (int64_t)(channel->peers[i].receive_size / packed_row_size(&args.columns));
    TRY(parcels_read(queue, channel, unpack_parcel, args, ghosts->count));
    parcels_discard(channel);
    return MOTE_OK;
}

// The owners' side of what is travelling, or the ghosts'.
static ParcelArgs travelling_rows(const MdBlock *block, bool of_ghosts) {
    if (!of_ghosts) return (ParcelArgs){block->ghosts.travelling, .rows = block->parcels.rows.data};
    return (ParcelArgs){block->ghosts.travelling, block->count, .places = block->ghosts.places.data};
}

static Status send_values(Md *md, Queue *queue, Columns columns, bool returns) {
    MdBlock *block = md->block;
    Channel *channel = &block->parcels.values;
    block->ghosts.travelling = columns;
    block->ghosts.cargo = returns ? GHOST_RETURNS : GHOST_COPIES;
    for (int i = 0; i < channel->peer_count; i++) {
        const size_t of_owners = (size_t)block->parcels.picked[i] * packed_row_size(&columns);
        const size_t of_ghosts = (size_t)block->ghosts.received[i] * packed_row_size(&columns);
        channel->peers[i].send_size = returns ? of_ghosts : of_owners;
        channel->peers[i].receive_size = returns ? of_owners : of_ghosts;
    }
    return parcels_send(md, queue, channel, travelling_rows(block, returns),
                        returns ? block->ghosts.count : block->parcels.picked_count);
}

Status ghosts_send_copies(Md *md, Queue *queue, Columns columns) {
    return send_values(md, queue, columns, false);
}

Status ghosts_send_back(Md *md, Queue *queue, Columns columns) {
    const MdBlock *block = md->block;
    TRY(send_values(md, queue, columns, true));
    for (int column = 0; block->ghosts.count > 0 && column < columns.count; column++)
        TRY(queue_zero(queue, (int64_t *)columns.data[column] + block->count,
                       (size_t)block->ghosts.count * sizeof(int64_t)));
    return MOTE_OK;
}

static Status ghosts_receive(void *md, Queue *queue) {
    MdBlock *block = ((Md *)md)->block;
    Channel *channel = &block->parcels.values;
    if (block->ghosts.cargo == GHOST_SITES) return channel_receive(&block->parcels.sites, queue);
    const bool returns = block->ghosts.cargo == GHOST_RETURNS;
    TRY(channel_receive(channel, queue));
    return parcels_read(queue, channel, returns ? add_parcel : unpack_parcel,
                        travelling_rows(block, !returns),
                        returns ? block->parcels.picked_count : block->ghosts.count);
}

Exchange ghosts_exchange(Md *md, ExchangeKind kind, Status (*send)(void *md, Queue *queue)) {
    return (Exchange){.kind = kind, .name = "ghosts", .subject = md, .send = send, .receive = ghosts_receive};
}

// `joined` has all messages unless they are letters, the first of which has `first_count` sites.
static SiteMessages site_messages(const Channel *channel, void *joined, int64_t first_count) {
    if (!channel->passes_letters) return (SiteMessages){joined, NULL, INT32_MAX};
    return (SiteMessages){channel->peers[0].letter.data, channel->peers[channel->peer_count - 1].letter.data,
                          (int32_t)first_count};
}

static Status send_sites(Md *md, Queue *queue) {
    Parcels *parcels = &md->block->parcels;
    Ghosts *ghosts = &md->block->ghosts;
    Channel *channel = &parcels->sites;
    ghosts->cargo = GHOST_SITES;
    if (channel->peer_count == 0) return MOTE_OK;
    const size_t site_size = 3 * device_real_size(md->device);
    for (int i = 0; i < channel->peer_count; i++) {
        channel->peers[i].send_size = (size_t)parcels->picked[i] * site_size;
        channel->peers[i].receive_size = (size_t)ghosts->received[i] * site_size;
    }
    TRY(parcels_make_room(md, channel));
    const SiteParcelArgs args = {lists_view(md), parcels->rows.data,
                                 site_messages(channel, parcels->outgoing.data, parcels->picked[0])};
    TRY(pack_sites(queue, parcels->picked_count, &args));
    ghosts->have_sent_sites = true;
    return channel_send(channel, queue, parcels->outgoing.data);
}

Status ghosts_send_positions(void *md, Queue *queue) {
    if (!md_has_property(md, PROPERTY_PATTERN)) return send_sites(md, queue);
    return ghosts_send_copies(md, queue, table_columns(&((Md *)md)->block->table, CARRIED_BY_GHOST_REFRESH));
}

void ghosts_show_sites(const MdBlock *block, ListView *view) {
    const Channel *channel = &block->parcels.sites;
    if (!block->ghosts.have_sent_sites || block->ghosts.count == 0 || channel->peer_count == 0) return;
    view->ghost_sites = site_messages(channel, channel->incoming.data, block->ghosts.received[0]);
    view->ghost_places = block->ghosts.places.data;
}

bool ghosts_are_stale(void *md, int64_t steps_before) {
    (void)steps_before;
    const MdBlock *block = ((const Md *)md)->block;
    return block_has_neighbours(block) && !block->lists.are_new;
}

Phase ghosts_refresh_phase(Md *md) {
    const Exchange positions = ghosts_exchange(md, EXCHANGE_COPY_GUARDS, ghosts_send_positions);
    return (Phase){.name = positions.name, .is_due = ghosts_are_stale, .state = md, .then = {positions}};
}

void ghosts_release(Ghosts *ghosts) {
    buffer_release(&ghosts->places);
    free(ghosts->received);
}
