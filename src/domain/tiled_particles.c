#include "domain/tiled_particles.h"

#include "base/memory.h"
#include "domain/partition.h"
#include "domain/tiled_kernels.h"

#include <inttypes.h>
#include <string.h>

// A rank is the neighbour of each of its neighbours, so both agree that messages pass between them.
Status tiled_find_neighbours(TiledParticles *store) {
    const Block *block = store->block;
    channel_release(&store->neighbours);
    for (int direction = 0; direction < DIRECTION_COUNT && box_volume(block->owned) > 0; direction++) {
        const int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
        Cell cell;
        bool exists = direction != DIRECTION_STAY;
        for (int axis = 0; axis < 3; axis++) {
            int index = step[axis] > 0 ? block->owned.hi[axis] : block->owned.lo[axis] + step[axis];
            cell.at[axis] = wrap_index(index, block->domain.hi[axis]);
            exists &= step[axis] == 0 || (!block_axis_is_whole(block, block->owned, axis) &&
                                          (block->periodic[axis] || cell.at[axis] == index));
        }
        if (!exists) continue;
        const int rank = partition_owner(block->partition, cell);
        if (channel_find_peer(&store->neighbours, rank) < 0) TRY(channel_add_peer(&store->neighbours, rank));
        store->outboxes[direction] = (uint8_t)channel_find_peer(&store->neighbours, rank);
    }
    return MOTE_OK;
}

Status tiled_create(TiledParticles *store, Device *device, const Block *block, int number,
                    const Attribute *attributes, int attribute_count) {
    *store =
        (TiledParticles){.block = block, .neighbours = {.tag = TAG_PARTICLES + number, .tells_sizes = true}};
    TRY(tiled_find_neighbours(store));
    TRY(table_create(&store->table, device, attributes, attribute_count));
    TRY(buffer_reserve(&store->tiles, device,
                       (size_t)(block_tile_count(block) + MOST_OUTBOXES) * sizeof(Tile), "tiles"));
    return buffer_reserve(&store->device_totals, device, sizeof(TiledTotals), "tiles");
}

void tiled_release(TiledParticles *store) {
    table_release(&store->table);
    channel_release(&store->neighbours);
    Buffer *buffers[] = {&store->tiles,         &store->directory, &store->next_directory, &store->free_pages,
                         &store->device_totals, &store->transit,   &store->spare_tiles};
    for (int i = 0; i < COUNT_OF(buffers); i++) buffer_release(buffers[i]);
}

TiledView tiled_view(const TiledParticles *store) {
    TiledView view = {.block = *store->block,
                      .tiles = store->tiles.data,
                      .directory = store->directory.data,
                      .totals = store->device_totals.data,
                      .columns = table_columns(&store->table, CARRIED_BY_MIGRATION),
                      .transit = store->transit.data,
                      .returning_walls = store->returning_walls};
    memcpy(view.outboxes, store->outboxes, sizeof view.outboxes);
    return view;
}

Status tiled_download_tiles(const TiledParticles *store, Queue *queue, Tile **tiles) {
    const size_t count = (size_t)block_tile_count(store->block);
    TRY(ALLOCATE(*tiles, count));
    return queue_download(queue, *tiles, store->tiles.data, count * sizeof(Tile));
}

static int64_t page_count(const TiledParticles *store) {
    return store->table.capacity / PAGE_ROWS;
}

static PagingArgs paging_args(const TiledParticles *store) {
    return (PagingArgs){tiled_view(store), store->next_directory.data, store->free_pages.data,
                        store->free_page_count, page_count(store)};
}

Status tiled_run_plan(TiledParticles *store, Queue *queue, int parts) {
    PlanArgs args = {tiled_view(store), parts, store->neighbours.peer_count};
    TRY(plan_tiles(queue, block_tile_count(store->block), &args));
    TRY(queue_download(queue, &store->totals, store->device_totals.data, sizeof store->totals));
    if (store->totals.largest_tile > TILE_CAPACITY)
        return FAILED("%" PRId64 " particles are in one tile, which holds at most %d",
                      store->totals.largest_tile, TILE_CAPACITY);
    return MOTE_OK;
}

Status tiled_count(TiledParticles *store, Queue *queue) {
    return tiled_run_plan(store, queue, PLAN_TRANSIT | PLAN_PAGES);
}

// The pool has room for each tile to start a new page as the plasma mixes.
static int64_t pages_to_hold(const TiledParticles *store) {
    const TiledTotals *totals = &store->totals;
    return max_int(totals->pages + totals->occupied_tiles + totals->pages / 64, page_count(store) * 9 / 8);
}

double tiled_pool_rows(const TiledParticles *store) {
    return (double)pages_to_hold(store) * PAGE_ROWS;
}

double tiled_memory(const TiledParticles *store) {
    double page = (double)(PAGE_ROWS * table_row_size(&store->table) + 3 * sizeof(int32_t));
    return (double)pages_to_hold(store) * page;
}

static Status grow_pool(TiledParticles *store, Queue *queue) {
    if (store->totals.pages <= page_count(store)) return MOTE_OK;
    int64_t pages = pages_to_hold(store), added = pages - page_count(store);
    Buffer *lists[] = {&store->directory, &store->next_directory, &store->free_pages};
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(buffer_reserve(lists[i], queue->device, (size_t)pages * sizeof(int32_t), "particles"));
    TRY(table_reserve_unset(&store->table, pages * PAGE_ROWS));
    PagingArgs args = paging_args(store);
    store->free_page_count += added;
    return add_free_pages(queue, added, &args);
}

Status tiled_make_room(TiledParticles *store, Queue *queue) {
    if (store->totals.changed_tiles > 0) {
        TRY(grow_pool(store, queue));
        PagingArgs args = paging_args(store);
        TRY(free_spare_pages(queue, block_tile_count(store->block), &args));
        if (store->totals.largest_tile > 0)
            TRY(keep_crowds_pages(queue, block_tile_count(store->block), &args));
        TRY(take_needed_pages(queue, block_tile_count(store->block), &args));
        Buffer old = store->directory;
        store->directory = store->next_directory;
        store->next_directory = old;
        store->free_page_count = page_count(store) - store->totals.pages;
    }
    store->settled = store->totals;
    return queue_zero(queue, store->device_totals.data, sizeof(TiledTotals));
}

Status tiled_insert(TiledParticles *store, Queue *queue, uint32_t *rows, int64_t count) {
    TiledView view = tiled_view(store);
    view.transit = rows;
    TRY(announce_rows(queue, count, &view));
    TRY(tiled_count(store, queue));
    TRY(tiled_make_room(store, queue));
    view = tiled_view(store);
    view.transit = rows;
    return place_rows(queue, count, &view);
}
