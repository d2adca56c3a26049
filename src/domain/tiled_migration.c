#include "domain/tiled_migration.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "domain/partition.h"
#include "domain/ranks.h"
#include "domain/tiled_kernels.h"

#include <string.h>

static size_t transit_row_size(const TiledParticles *store) {
    const Columns columns = table_columns(&store->table, CARRIED_BY_MIGRATION);
    return (size_t)transit_row_words(&columns) * sizeof(uint32_t);
}

static int64_t transit_rows_to_hold(int64_t rows) {
    return rows + rows / 16 + PAGE_ROWS;
}

double tiled_transit_memory(const TiledParticles *store, double share) {
    return (double)transit_rows_to_hold((int64_t)(share * (double)store->totals.particles)) *
           (double)transit_row_size(store);
}

Status tiled_reserve_transit(TiledParticles *store, Device *device, int64_t rows) {
    Buffer *buffer = &store->transit;
    if (buffer->data && (size_t)rows * transit_row_size(store) <= buffer->size) return MOTE_OK;
    return buffer_create_unset(buffer, device, (size_t)transit_rows_to_hold(rows) * transit_row_size(store),
                               "particles that change tile");
}

static bool has_neighbours(const TiledParticles *store) {
    return store->neighbours.peer_count > 0;
}

// The pages can be planned only when it is known who comes from other ranks.
static Status plan(TiledParticles *store, Queue *queue) {
    TRY(tiled_run_plan(store, queue, has_neighbours(store) ? PLAN_TRANSIT : PLAN_TRANSIT | PLAN_PAGES));
    return tiled_reserve_transit(store, queue->device, store->totals.transit_rows);
}

static Status send_outboxes(TiledParticles *store, Queue *queue) {
    const size_t row_size = transit_row_size(store);
    for (int i = 0; i < store->neighbours.peer_count; i++)
        store->neighbours.peers[i].send_size = (size_t)store->totals.outbox_rows[i] * row_size;
    const char *rows = store->transit.data;
    return channel_send(&store->neighbours, queue, rows + (size_t)store->totals.first_outbox_row * row_size);
}

static Status receive_rows(TiledParticles *store, Queue *queue) {
    return channel_receive(&store->neighbours, queue);
}

static int64_t received_rows(const TiledParticles *store, const Channel *channel) {
    size_t size = 0;
    for (int i = 0; i < channel->peer_count; i++) size += channel->peers[i].receive_size;
    return (int64_t)(size / transit_row_size(store));
}

static TiledView view_of_received(const TiledParticles *store) {
    TiledView view = tiled_view(store);
    view.transit = store->neighbours.incoming.data;
    return view;
}

static Status settle(TiledParticles *store, Queue *queue) {
    const int64_t received = received_rows(store, &store->neighbours);
    TiledView view = view_of_received(store);
    if (has_neighbours(store)) {
        transport()->migrated += received;
        transport()->tiles = block_tile_count(store->block);
        TRY(announce_rows(queue, received, &view));
        TRY(tiled_run_plan(store, queue, PLAN_PAGES));
    }
    TRY(tiled_make_room(store, queue));
    view = tiled_view(store);
    TRY(settle_arrivals(queue, store->totals.transit_rows, &view));
    view = view_of_received(store);
    return place_rows(queue, received, &view);
}

static Status for_each_store(const TiledGroup *group, Queue *queue,
                             Status (*run)(TiledParticles *, Queue *)) {
    for (int i = 0; i < group->count; i++) TRY(run(group->stores[i], queue));
    return MOTE_OK;
}

static Status plan_all(void *group, Queue *queue) {
    return for_each_store(group, queue, plan);
}

static Status send_all(void *group, Queue *queue) {
    return for_each_store(group, queue, send_outboxes);
}

static Status receive_all(void *group, Queue *queue) {
    return for_each_store(group, queue, receive_rows);
}

static Status settle_all(void *group, Queue *queue) {
    return for_each_store(group, queue, settle);
}

static Status admit(void *store, Queue *queue) {
    TRY(tiled_count(store, queue));
    return tiled_make_room(store, queue);
}

Exchange tiled_plan(TiledGroup *group) {
    return (Exchange){
        .kind = EXCHANGE_MIGRATE, .name = "migrate", .within_block = plan_all, .subject = group};
}

Exchange tiled_migrate(TiledGroup *group) {
    return (Exchange){EXCHANGE_MIGRATE, "migrate", settle_all, group, send_all, receive_all};
}

Exchange tiled_admit(TiledParticles *store) {
    return (Exchange){.kind = EXCHANGE_MIGRATE, .name = "migrate", .within_block = admit, .subject = store};
}

// Packs the tiles of the store's block that `now` gives to other ranks, and frees their pages.
static Status pack_lost_tiles(TiledParticles *store, Queue *queue, const Block *now, Channel *channel,
                              Tile *tiles) {
    const Block *old = store->block;
    int64_t rows = 0;
    for (int rank = 0; rank < rank_count(); rank++) {
        const Box given = block_tiles(old, box_overlap(old->owned, partition_box(now->partition, rank)));
        const Box taken = box_overlap(partition_box(old->partition, rank), now->owned);
        if (rank == rank_index() || box_volume(given) + box_volume(taken) == 0) continue;
        const int64_t first = rows;
        for (int64_t i = 0; i < box_volume(given); i++) {
            Tile *tile = &tiles[block_tile_index(old, box_cell(given, i))];
            tile->first_transit = rows;
            rows += tile->leaving = tile->count;
        }
        TRY(channel_add_peer(channel, rank));
        channel->peers[channel->peer_count - 1].send_size = (size_t)(rows - first) * transit_row_size(store);
    }
    TRY(tiled_reserve_transit(store, queue->device, rows));
    TRY(queue_upload(queue, store->tiles.data, tiles, (size_t)block_tile_count(old) * sizeof *tiles));
    const TiledView view = tiled_view(store);
    TRY(pack_whole_tiles(queue, block_tile_count(old), &view));
    TRY(tiled_count(store, queue));
    return tiled_make_room(store, queue);
}

Status tiled_renumber(TiledParticles *store, Queue *queue, const Block *now, Cell offset) {
    RenumberArgs args = {store->tiles.data, NULL, block_tiles(store->block, store->block->owned),
                         block_tiles(now, now->owned)};
    store->block = now;
    for (int axis = 0; axis < 3; axis++)
        args.after = box_slab(args.after, axis, args.after.lo[axis] + offset.at[axis],
                              args.after.hi[axis] + offset.at[axis]);
    if (memcmp(&args.before, &args.after, sizeof args.after) == 0) return MOTE_OK;
    const int64_t count = box_volume(args.after) + MOST_OUTBOXES;
    TRY(buffer_reserve(&store->spare_tiles, queue->device, (size_t)count * sizeof(Tile), "tiles"));
    const Buffer renumbered = store->spare_tiles;
    store->spare_tiles = store->tiles;
    store->tiles = renumbered;
    args.to = renumbered.data;
    return renumber_tiles(queue, count, &args);
}

Status tiled_follow_cuts(TiledParticles *store, Queue *queue, const Block *old) {
    const Block *now = store->block;
    Channel channel = {.tag = TAG_PARTICLES, .tells_sizes = true};
    Tile *tiles = NULL;
    store->block = old;
    Status status = tiled_download_tiles(store, queue, &tiles);
    if (status == MOTE_OK) status = pack_lost_tiles(store, queue, now, &channel, tiles);
    if (status == MOTE_OK) status = tiled_renumber(store, queue, now, (Cell){{0, 0, 0}});
    store->block = now;
    if (status == MOTE_OK) status = tiled_find_neighbours(store);
    if (status == MOTE_OK) status = channel_send(&channel, queue, store->transit.data);
    if (status == MOTE_OK) status = channel_receive(&channel, queue);
    buffer_release(&store->transit); // far larger now than a step needs
    if (status == MOTE_OK)
        status = tiled_insert(store, queue, channel.incoming.data, received_rows(store, &channel));
    channel_release(&channel);
    free(tiles);
    return status;
}
