// Particles kept by tile. A tile holds as many pages of rows as it needs, from one pool that grows on demand.
//
// Particles change tile in place:
//   1. a kernel announces how many will go where (tiled_announce);
//   2. tiled_plan sizes the pool and the transit rows, so nothing can overflow;
//   3. a kernel copies those that leave to the transit rows (tiled_depart), and fills each gap from the end
//   of
//      the tile while the rows are in the cache (tiled_fill_gap);
//   4. tiled_migrate hands pages from tile to tile, and appends the arrivals.
// New particles are announced, counted (tiled_count), given room (tiled_make_room) and written
// (tiled_new_row).
#pragma once

#include "domain/exchange.h"
#include "domain/tiled_view.h"

// Room for particles between tiles. Stores whose migrations do not overlap may share it.
typedef struct {
    Buffer buffer;
} Transit;

// A zeroed TiledParticles may be released.
typedef struct {
    const Block *block;
    Transit *transit;
    Table table;
    Buffer tiles, directory, next_directory, free_pages, device_totals;
    TiledTotals totals; // of the last count
    int64_t free_page_count;
} TiledParticles;

EXTERN_C_BEGIN
Status tiled_create(TiledParticles *store, Device *device, const Block *block, Transit *transit,
                    const Attribute *attributes, int attribute_count);
void tiled_release(TiledParticles *store);
// Valid until the next plan or change of pages.
TiledView tiled_view(const TiledParticles *store);

// Applies the announcements to `totals`, which it waits for.
Status tiled_count(TiledParticles *store, Queue *queue);
Status tiled_make_room(TiledParticles *store, Queue *queue);
// What tiled_make_room will take for the first particles.
double tiled_memory(const TiledParticles *store);
// What the transit rows take if that share of the particles changes tile at once.
double tiled_transit_memory(const TiledParticles *store, double share);

Exchange tiled_plan(TiledParticles *store);
Exchange tiled_migrate(TiledParticles *store);
EXTERN_C_END
