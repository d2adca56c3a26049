#include "domain/tiled_particles.h"

#include "domain/tiled_kernels.h"

#include <inttypes.h>

Status tiled_create(TiledParticles *store, Device *device, const Block *block, Transit *transit,
                    const Attribute *attributes, int attribute_count) {
    *store = (TiledParticles){.block = block, .transit = transit};
    TRY(table_create(&store->table, device, attributes, attribute_count));
    TRY(buffer_reserve(&store->tiles, device, (size_t)block_tile_count(block) * sizeof(Tile), "tiles"));
    return buffer_reserve(&store->device_totals, device, sizeof(TiledTotals), "tiles");
}

void tiled_release(TiledParticles *store) {
    table_release(&store->table);
    Buffer *buffers[] = {&store->tiles, &store->directory, &store->next_directory, &store->free_pages,
                         &store->device_totals};
    for (int i = 0; i < COUNT_OF(buffers); i++) buffer_release(buffers[i]);
}

TiledView tiled_view(const TiledParticles *store) {
    TiledView view = {.block = *store->block,
                      .tiles = store->tiles.data,
                      .directory = store->directory.data,
                      .totals = store->device_totals.data,
                      .columns = table_columns(&store->table, CARRIED_BY_MIGRATION)};
    char *next = store->transit->buffer.data;
    if (!next) return view;
    size_t rows = store->transit->buffer.size / table_row_size(&store->table) / PAGE_ROWS * PAGE_ROWS;
    view.transit = view.columns;
    for (int column = 0; column < view.columns.count; column++) {
        view.transit.data[column] = next;
        next += rows * (column < view.columns.narrow_count ? sizeof(NarrowValue) : sizeof(WideValue));
    }
    return view;
}

static int64_t page_count(const TiledParticles *store) {
    return store->table.capacity / PAGE_ROWS;
}

static PagingArgs paging_args(const TiledParticles *store) {
    return (PagingArgs){tiled_view(store), store->next_directory.data, store->free_pages.data,
                        store->free_page_count, page_count(store)};
}

Status tiled_count(TiledParticles *store, Queue *queue) {
    PagingArgs args = paging_args(store);
    TRY(plan_tiles(queue, block_tile_count(store->block), &args));
    TRY(queue_download(queue, &store->totals, store->device_totals.data, sizeof store->totals));
    if (store->totals.overfull_tile)
        return FAILED("%" PRId64 " particles are in one tile, which holds at most %d",
                      store->totals.overfull_tile, TILE_CAPACITY);
    return MOTE_OK;
}

// The pool has room for each tile to start a new page as the plasma mixes.
static int64_t pages_to_hold(const TiledParticles *store) {
    const TiledTotals *totals = &store->totals;
    return max_int(totals->pages + totals->occupied_tiles + totals->pages / 64, page_count(store) * 9 / 8);
}

double tiled_memory(const TiledParticles *store) {
    double page = (double)(PAGE_ROWS * table_row_size(&store->table) + 3 * sizeof(int32_t));
    return (double)pages_to_hold(store) * page;
}

static int64_t transit_rows_to_hold(int64_t rows) {
    return divide_up(rows + rows / 16, PAGE_ROWS) * PAGE_ROWS;
}

double tiled_transit_memory(const TiledParticles *store, double share) {
    int64_t rows = transit_rows_to_hold((int64_t)(share * (double)store->totals.particles));
    return (double)rows * (double)table_row_size(&store->table);
}

static Status grow_pool(TiledParticles *store, Queue *queue) {
    if (store->totals.pages <= page_count(store)) return MOTE_OK;
    int64_t pages = pages_to_hold(store), added = pages - page_count(store);
    Buffer *lists[] = {&store->directory, &store->next_directory, &store->free_pages};
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(buffer_reserve(lists[i], queue->device, (size_t)pages * sizeof(int32_t), "particles"));
    TRY(table_reserve(&store->table, pages * PAGE_ROWS));
    PagingArgs args = paging_args(store);
    store->free_page_count += added;
    return add_free_pages(queue, added, &args);
}

static Status grow_transit(TiledParticles *store, Queue *queue) {
    Buffer *buffer = &store->transit->buffer;
    int64_t rows = store->totals.transit_rows;
    if ((size_t)(divide_up(rows, PAGE_ROWS) * PAGE_ROWS) * table_row_size(&store->table) <= buffer->size)
        return MOTE_OK;
    buffer_release(buffer); // it is empty, so it need not be held twice
    return buffer_reserve(buffer, queue->device,
                          (size_t)transit_rows_to_hold(rows) * table_row_size(&store->table),
                          "particles that change tile");
}

static Status hand_over_pages(TiledParticles *store, Queue *queue) {
    PagingArgs args = paging_args(store);
    TRY(free_spare_pages(queue, block_tile_count(store->block), &args));
    TRY(take_needed_pages(queue, block_tile_count(store->block), &args));
    Buffer old = store->directory;
    store->directory = store->next_directory;
    store->next_directory = old;
    store->free_page_count = page_count(store) - store->totals.pages;
    return queue_zero(queue, store->device_totals.data, sizeof(TiledTotals));
}

Status tiled_make_room(TiledParticles *store, Queue *queue) {
    TRY(grow_pool(store, queue));
    return hand_over_pages(store, queue);
}

static Status plan(void *store, Queue *queue) {
    TRY(tiled_count(store, queue));
    TRY(grow_pool(store, queue));
    return grow_transit(store, queue);
}

static Status migrate(void *subject, Queue *queue) {
    TiledParticles *store = subject;
    if (store->totals.changed_tiles == 0)
        return queue_zero(queue, store->device_totals.data, sizeof(TiledTotals));
    TRY(hand_over_pages(store, queue));
    TiledView view = tiled_view(store);
    return settle_arrivals(queue, block_tile_count(store->block), &view);
}

Exchange tiled_plan(TiledParticles *store) {
    return (Exchange){.kind = EXCHANGE_MIGRATE, .name = "migrate", .within_block = plan, .subject = store};
}

Exchange tiled_migrate(TiledParticles *store) {
    return (Exchange){.kind = EXCHANGE_MIGRATE, .name = "migrate", .within_block = migrate, .subject = store};
}
