// Which pages and rows a particle gets depends on the order of the atomic updates. No result does.
#include "domain/tiled_kernels.h"

#include <string.h>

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
        if (tile->arriving > 0)
            tile->first_transit = atomic_add_to_total(&totals->transit_rows, tile->arriving);
        tile->transit_count = 0;
    }
    if (!(args->parts & PLAN_PAGES)) return;
    const int64_t next_count = tile->count - tile->leaving + tile->arriving;
    if (tile->leaving > 0 || tile->arriving > 0) atomic_add_to_total(&totals->changed_tiles, 1);
    tile->next_count = (int32_t)next_count;
    tile->arriving = tile->leaving = 0;
    if (next_count == 0) return;
    tile->next_first_page = (int32_t)atomic_add_to_total(&totals->pages, pages_for(next_count));
    atomic_add_to_total(&totals->particles, next_count);
    atomic_add_to_total(&totals->occupied_tiles, 1);
    if (next_count <= CROWDED_TILE) return;
    atomic_add_to_total(&totals->crowded_particles, next_count);
    atomic_max_64(&totals->largest_tile, next_count);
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

KERNEL_INLINE void keep_pages(const PagingArgs *args, const Tile *tile, Team team) {
    const int kept = pages_for(min_int(tile->count, tile->next_count));
    int32_t *__restrict__ pages = args->next_directory;
    const int32_t *__restrict__ old_pages = args->view.directory;
    for (int i = team.rank; i < kept; i += team.size)
        pages[tile->next_first_page + i] = old_pages[tile->first_page + i];
}

GROUP_KERNEL(keep_crowds_pages, PagingArgs) {
    if (args->view.tiles[group].next_count > CROWDED_TILE) keep_pages(args, &args->view.tiles[group], team);
}

ITEM_KERNEL(take_needed_pages, PagingArgs) {
    Tile *tile = &args->view.tiles[item];
    TiledTotals *totals = args->view.totals;
    int needed = pages_for(tile->next_count), kept = (int)min_int(pages_for(tile->count), needed);
    const Team alone = {0, 1};
    if (tile->next_count <= CROWDED_TILE) keep_pages(args, tile, alone);
    if (needed > kept) {
        int64_t top =
            args->free_page_count + totals->pages_freed - atomic_add_64(&totals->pages_taken, needed - kept);
        for (int i = kept; i < needed; i++)
            args->next_directory[tile->next_first_page + i] = args->free_pages[--top];
    }
    tile->count = tile->next_count;
    tile->first_page = tile->next_first_page;
}

KERNEL_INLINE uint32_t *transit_row(const TiledView *view, int64_t row) {
    return view->transit + row * transit_row_words(&view->columns);
}

KERNEL_INLINE Cell destination(const TiledView *view, int64_t row) {
    return small_box_cell(block_tiles(&view->block, view->block.domain), transit_row(view, row)[0]);
}

// The arrivals from the block's own tiles take the last slots; tiled_new_row goes on below them.
ITEM_KERNEL(settle_arrivals, TiledView) {
    const Box own = block_tiles(&args->block, args->block.owned);
    const Cell place = destination(args, item);
    if (!box_contains(own, place)) return; // it is in an outbox
    const Tile *tile = &args->tiles[box_index(own, place)];
    const int slot = tile->count - tile->transit_count + (int)(item - tile->first_transit);
    columns_unpack_row(&args->columns, tiled_row(args->directory + tile->first_page, slot),
                       packed_row_at(transit_row(args, item) + 1));
}

GROUP_KERNEL(pack_whole_tiles, TiledView) {
    const Cell place = box_cell(block_tiles(&args->block, args->block.owned), group);
    for (int slot = team.rank; slot < args->tiles[group].leaving; slot += team.size)
        tiled_pack(args, tiled_row(tile_pages(args, group), slot), global_tile_index(&args->block, place),
                   args->tiles[group].first_transit + slot);
}

KERNEL_INLINE int64_t tile_of_row(const TiledView *view, int64_t row) {
    return block_tile_index(&view->block, destination(view, row));
}

ITEM_KERNEL(announce_rows, TiledView) {
    if (transit_row(args, item)[0] != DROPPED_ROW) tiled_announce(args, NO_TILE, tile_of_row(args, item), 1);
}

ITEM_KERNEL(place_rows, TiledView) {
    if (transit_row(args, item)[0] == DROPPED_ROW) return;
    columns_unpack_row(&args->columns, tiled_new_row(args, tile_of_row(args, item)),
                       packed_row_at(transit_row(args, item) + 1));
}

ITEM_KERNEL(empty_end_tiles, EndArgs) {
    const Block *block = &args->view.block;
    const int layer = small_box_cell(block_tiles(block, block->owned), (uint32_t)item).at[args->axis];
    Tile *tile = &args->view.tiles[item];
    if (tile->count == 0 || (layer > 0 && layer < block_tiles(block, block->domain).hi[args->axis] - 1))
        return;
    tile->leaving = tile->count;
    tile->first_transit = atomic_add_64(&args->view.totals->transit_rows, tile->count);
}

ITEM_KERNEL(renumber_tiles, RenumberArgs) {
    Tile tile;
    memset(&tile, 0, sizeof tile);
    if (item < box_volume(args->after)) {
        const Cell place = small_box_cell(args->after, (uint32_t)item);
        if (box_contains(args->before, place)) tile = args->from[box_index(args->before, place)];
    }
    args->to[item] = tile;
}

ITEM_KERNEL(cut_crowded_tiles, PartArgs) {
    const Cell tile = small_box_cell(args->tiles, (uint32_t)item);
    const int count = args->view.tiles[block_tile_index(&args->view.block, tile)].count;
    if (count <= args->list.crowd) return;
    const int64_t wanted = min_int(divide_up(count, args->list.part_size), MOST_PARTS_OF_TILE);
    const int size = pages_for(divide_up(count, wanted)) * PAGE_ROWS, parts = (int)divide_up(count, size);
    const int first = atomic_add_32(args->list.count, parts);
    for (int i = 0; i < parts; i++) {
        const TilePart part = {tile, i * size, (int32_t)min_int(size, count - i * size), first,
                               first + parts};
        args->list.parts[first + i] = part;
    }
}
