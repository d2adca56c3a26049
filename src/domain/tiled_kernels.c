// Which pages and rows a particle gets depends on the order of the atomic updates. No result does.
#include "domain/tiled_kernels.h"

KERNEL_INLINE int pages_for(int64_t count) {
    return (int)((count + PAGE_ROWS - 1) >> PAGE_BITS);
}

ITEM_KERNEL(plan_tiles, PagingArgs) {
    Tile *tile = &args->view.tiles[item];
    TiledTotals *totals = args->view.totals;
    int64_t next_count = tile->count - tile->leaving + tile->arriving;
    if (tile->arriving > 0) tile->first_transit = atomic_add_64(&totals->transit_rows, tile->arriving);
    if (tile->leaving > 0) atomic_add_64(&totals->changed_tiles, 1);
    tile->next_count = (int32_t)next_count;
    tile->arriving = tile->leaving = tile->transit_count = 0;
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

GROUP_KERNEL(settle_arrivals, TiledView) {
    const Tile tile = args->tiles[group];
    for (int arrival = team.rank; arrival < tile.transit_count; arrival += team.size) {
        int64_t row = tiled_row(args->directory + tile.first_page, tile.count - tile.transit_count + arrival);
        columns_copy_row(&args->columns, row, &args->transit, tile.first_transit + arrival);
    }
}
