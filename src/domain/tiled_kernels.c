// Which pages and rows a particle gets depends on the order of the atomic updates. No result does.
#include "domain/tiled_kernels.h"

KERNEL_INLINE int pages_for(int64_t count) {
    return (int)((count + PAGE_ROWS - 1) >> PAGE_BITS);
}

// The outboxes get adjacent rows, in the order of their ranks' messages.
KERNEL_INLINE void plan_outboxes(const PlanArgs *args) {
    Tile *outboxes = args->view.tiles + block_tile_count(&args->view.block);
    TiledTotals *totals = args->view.totals;
    int64_t rows = 0;
    for (int i = 0; i < args->outbox_count; i++) rows += totals->outbox_rows[i] = outboxes[i].arriving;
    int64_t next = totals->first_outbox_row = atomic_add_64(&totals->transit_rows, rows);
    for (int i = 0; i < args->outbox_count; i++) {
        outboxes[i].first_transit = next;
        next += outboxes[i].arriving;
        outboxes[i].arriving = outboxes[i].transit_count = 0;
    }
}

ITEM_KERNEL(plan_tiles, PlanArgs) {
    Tile *tile = &args->view.tiles[item];
    TiledTotals *totals = args->view.totals;
    if (args->parts & PLAN_TRANSIT) {
        if (item == 0) plan_outboxes(args);
        if (tile->arriving > 0) tile->first_transit = atomic_add_64(&totals->transit_rows, tile->arriving);
        tile->transit_count = 0;
    }
    if (!(args->parts & PLAN_PAGES)) return;
    const int64_t next_count = tile->count - tile->leaving + tile->arriving;
    if (tile->leaving > 0 || tile->arriving > 0) atomic_add_64(&totals->changed_tiles, 1);
    tile->next_count = (int32_t)next_count;
    tile->arriving = tile->leaving = 0;
    if (next_count == 0) return;
    tile->next_first_page = (int32_t)atomic_add_64(&totals->pages, pages_for(next_count));
    atomic_add_64(&totals->particles, next_count);
    atomic_add_64(&totals->occupied_tiles, 1);
    if (next_count > TILE_CAPACITY) atomic_max_64(&totals->overfull_tile, next_count);
}

ITEM_KERNEL(add_free_pages, PagingArgs) {
    args->free_pages[args->free_page_count + item] = (int32_t)(args->page_count - 1 - item);
}

ITEM_KERNEL(free_spare_pages, PagingArgs) {
    const Tile *tile = &args->view.tiles[item];
    int kept = pages_for(tile->next_count), spare = pages_for(tile->count) - kept;
    if (spare <= 0) return;
    int64_t top = args->free_page_count + atomic_add_64(&args->view.totals->pages_freed, spare);
    for (int i = 0; i < spare; i++)
        args->free_pages[top + i] = args->view.directory[tile->first_page + kept + i];
}

ITEM_KERNEL(take_needed_pages, PagingArgs) {
    Tile *tile = &args->view.tiles[item];
    TiledTotals *totals = args->view.totals;
    int needed = pages_for(tile->next_count), kept = (int)min_int(pages_for(tile->count), needed);
    int32_t *__restrict__ pages = needed ? args->next_directory + tile->next_first_page : NULL;
    const int32_t *__restrict__ old_pages = args->view.directory;
    for (int i = 0; i < kept; i++) pages[i] = old_pages[tile->first_page + i];
    if (needed > kept) {
        int64_t top =
            args->free_page_count + totals->pages_freed - atomic_add_64(&totals->pages_taken, needed - kept);
        for (int i = kept; i < needed; i++) pages[i] = args->free_pages[--top];
    }
    tile->count = tile->next_count;
    tile->first_page = tile->next_first_page;
}

KERNEL_INLINE const uint32_t *transit_row(const TiledView *view, int64_t row) {
    return view->transit + row * transit_row_words(&view->columns);
}

// The arrivals from the block's own tiles take the last slots; tiled_new_row goes on below them.
GROUP_KERNEL(settle_arrivals, TiledView) {
    const Tile tile = args->tiles[group];
    for (int arrival = team.rank; arrival < tile.transit_count; arrival += team.size) {
        int64_t row = tiled_row(args->directory + tile.first_page, tile.count - tile.transit_count + arrival);
        columns_unpack_row(&args->columns, row, transit_row(args, tile.first_transit + arrival) + 1);
    }
}

GROUP_KERNEL(pack_whole_tiles, TiledView) {
    const Cell place = box_cell(block_tiles(&args->block, args->block.owned), group);
    for (int slot = team.rank; slot < args->tiles[group].leaving; slot += team.size)
        tiled_pack(args, tiled_row(tile_pages(args, group), slot), place,
                   args->tiles[group].first_transit + slot);
}

KERNEL_INLINE int64_t tile_of_row(const TiledView *view, int64_t row) {
    const Block *block = &view->block;
    return block_tile_index(block, box_cell(block_tiles(block, block->domain), transit_row(view, row)[0]));
}

ITEM_KERNEL(announce_rows, TiledView) {
    tiled_announce(args, NO_TILE, tile_of_row(args, item), 1);
}

ITEM_KERNEL(place_rows, TiledView) {
    columns_unpack_row(&args->columns, tiled_new_row(args, tile_of_row(args, item)),
                       transit_row(args, item) + 1);
}
