// Particles by tile, as kernels see them (tiled_particles.h has the whole picture).
#pragma once

#include "device/atomic.h"
#include "domain/block.h"
#include "domain/table.h"

enum {
    PAGE_BITS = 7,
    PAGE_ROWS = 1 << PAGE_BITS,
    CROWDED_TILE = 8192,
    TILE_CAPACITY = 2000000000,
    NO_TILE = -1
};

// Directions to the 27 tiles or blocks around and including one's own are numbered with x fastest.
enum { DIRECTION_COUNT = 27, DIRECTION_STAY = 13, MOST_OUTBOXES = DIRECTION_COUNT - 1 };

// A tile's particles are in its slots 0 to count - 1, in no particular order.
typedef struct {
    int32_t count;
    int32_t first_page; // its place in the directory

    // Announced by kernels, before the plan.
    int32_t leaving;
    int64_t arriving;

    // Set by the plan.
    int32_t next_count, next_first_page;
    int64_t first_transit; // the transit rows of its arrivals
    int32_t transit_count;
} Tile;

typedef struct {
    int64_t particles, pages, transit_rows, changed_tiles, occupied_tiles;
    int64_t crowded_particles, largest_tile; // of the tiles with more than CROWDED_TILE
    int64_t pages_freed, pages_taken;
    int64_t first_outbox_row, outbox_rows[MOST_OUTBOXES];
    int64_t faults; // counted by the physics, and brought to the host along with the rest
} TiledTotals;

// After the block's own tiles comes one more for each neighbouring rank, its outbox, which only has arrivals.
typedef struct {
    Block block;
    Tile *tiles;
    const int32_t *directory; // each tile's pages, in the order of its slots
    TiledTotals *totals;
    Columns columns;
    uint32_t *transit;
    uint8_t outboxes[DIRECTION_COUNT];
    unsigned returning_walls; // which keep a particle in its tile
} TiledView;

INLINE unsigned wall_bit(int axis, int side) {
    return 1u << (2 * axis + side);
}

// A particle in transit is its tile's index in the whole domain, in one word, and then its packed row.
INLINE int transit_row_words(const Columns *columns) {
    return 1 + columns_packed_words(columns);
}

// No tile has this index. tiled_insert skips such a row.
#define DROPPED_ROW UINT32_MAX

INLINE uint32_t global_tile_index(const Block *block, Cell tile) {
    return (uint32_t)box_index(block_tiles(block, block->domain), tile);
}

INLINE int64_t tiled_row(const int32_t *pages, int slot) {
    return (int64_t)pages[slot >> PAGE_BITS] * PAGE_ROWS + (slot & (PAGE_ROWS - 1));
}

INLINE const int32_t *tile_pages(const TiledView *view, int64_t tile) {
    return view->directory + view->tiles[tile].first_page;
}

// Steps `tile` to a neighbour, round a periodic edge if need be. Returns its index, or that of its rank's
// outbox, or NO_TILE past a wall. A wall that returns particles sets the step along its axis to 0.
INLINE int64_t tile_step(const TiledView *view, Cell *tile, int step[3]) {
    const Block *block = &view->block;
    const Box all = block_tiles(block, block->domain), own = block_tiles(block, block->owned);
    bool lost = false;
    int direction = DIRECTION_STAY;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int next = tile->at[axis] + step[axis];
        bool outside = next < 0 || next == all.hi[axis];
        if (outside && view->returning_walls & wall_bit(axis, next > 0)) {
            step[axis] = 0;
            continue;
        }
        lost |= outside && !block->periodic[axis];
        tile->at[axis] = next = outside ? next - step[axis] * all.hi[axis] : next;
        if (next < own.lo[axis] || next >= own.hi[axis])
            direction += step[axis] * (axis == 0 ? 1 : axis == 1 ? 3 : 9);
    }
    if (lost) return NO_TILE;
    return direction == DIRECTION_STAY ? box_index(own, *tile) : box_volume(own) + view->outboxes[direction];
}

// Says that `count` particles will go from one tile to another. `from` is NO_TILE for new ones, `to` for lost
// ones.
INLINE void tiled_announce(const TiledView *view, int64_t from, int64_t to, int64_t count) {
    if (count == 0) return;
    if (from != NO_TILE) atomic_add_32(&view->tiles[from].leaving, (int32_t)count);
    if (to != NO_TILE) atomic_add_64(&view->tiles[to].arriving, count);
}

// `destination` is a global_tile_index, or DROPPED_ROW.
INLINE void tiled_pack(const TiledView *view, int64_t row, uint32_t destination, int64_t transit_row) {
    uint32_t *words = view->transit + transit_row * transit_row_words(&view->columns);
    columns_pack_row(&view->columns, row, packed_row_at(words + 1));
    words[0] = destination;
}

// Where the particles go that leave a tile in one direction.
typedef struct {
    Tile *target; // NULL if they are lost
    int64_t first_transit;
    uint32_t destination;
} Route;

// To `tile`, whose index from tile_step is `to`.
INLINE Route tiled_route(const TiledView *view, Cell tile, int64_t to) {
    Route route = {NULL, 0, 0};
    if (to == NO_TILE) return route;
    route.target = &view->tiles[to];
    route.first_transit = route.target->first_transit;
    route.destination = global_tile_index(&view->block, tile);
    return route;
}

// Copies a particle that is on its way, as announced. The caller closes the gap that it leaves.
INLINE void tiled_depart(const TiledView *view, int64_t row, const Route *route) {
    if (!route->target) return;
    const RowBatch first = row_batch_load(&view->columns, 0, row); // while the update is under way
    const int64_t transit_row = route->first_transit + atomic_add_32(&route->target->transit_count, 1);
    uint32_t *words = view->transit + transit_row * transit_row_words(&view->columns);
    columns_pack_loaded_row(&view->columns, row, &first, packed_row_at(words + 1));
    words[0] = route->destination;
}

// Moves a particle within its tile.
INLINE void tiled_fill_gap(const TiledView *view, const int32_t *pages, int gap, int from) {
    columns_copy_row(&view->columns, tiled_row(pages, gap), &view->columns, tiled_row(pages, from));
}

// The row for one of the new particles that tiled_make_room has made room for.
INLINE int64_t tiled_new_row(const TiledView *view, int64_t tile) {
    Tile *target = &view->tiles[tile];
    return tiled_row(tile_pages(view, tile), target->count - 1 - atomic_add_32(&target->transit_count, 1));
}
