// The neighbour lists as kernels take them.
//
// A tile's work begins by copying the *sites* of its atoms and of those in the cells around it, its halo,
// into fast memory, where each has a *slot*. An atom's list holds the 16-bit slots of all its neighbours.
// Slot 0 is far from every atom, and pads the lists.
#pragma once

#include "domain/block.h"
#include "md/bonded/linkage.h"
#include "md/md.h"
#include "md/neighbor/cells.h"
#include "md/neighbor/site_frame.h"

enum {
    WIDEST_TILE_SPANS = 48, // 32-bit sites repeat after 128 spans
    LIST_GROUP = 8,         // entries that are stored together
    LONGEST_LIST = 4080,
    MOST_SLOTS = 65000,
    MOST_TILE_LINES = 128,
    SLOT_SLACK = 32,     // slots that may be read past the last
    LISTING_ARRAYS = 10, // reals for each slot in a CPU thread's staging memory
};

// Three reals for each place: in the first message for the places before `split`, and then in the second.
typedef struct {
    real *first, *second;
    int32_t split;
} SiteMessages;

// An entry of the lists of the three-body styles, which add to their neighbours' rows.
typedef struct {
    int32_t row;
    uint32_t image; // ROW_IMAGE_BITS for each axis, from the middle of their range
} RowEntry;

enum { ROW_IMAGE_BITS = 10 };

typedef struct {
    Atoms atoms;
    int64_t row_count; // with the ghosts
    // Unless `ghost_places` is NULL, the ghosts' positions are stale, and their sites are in these messages.
    SiteMessages ghost_sites;
    const int32_t *ghost_places;
    Block block; // of the cells
    Cells cells;
    double per_quantum;   // quanta in a unit of length
    double reach_squared; // in quanta
    SiteFrame frame;
    SiteEdges listed_edges;
    double first_x, x_per_cell[3]; // of the cells' corners
    real *listed_site[3];
    int exclusion_count;
    Exclusion exclusions[MAX_EXCLUSIONS];
    Linkages specials;  // zeroed if special_bonds leaves no pair out
    double half_box[3]; // in quanta, at the last rebuild; infinite along an axis that does not wrap

    // Entry k of a row is at row * row_stride + k / LIST_GROUP * group_stride + k % LIST_GROUP.
    uint16_t *entries;
    int64_t row_stride, group_stride;
    RowEntry *row_entries; // in place of those; the strides then count these, in groups of one
    int capacity;
    uint16_t *lengths;
    int slot_count; // of the fullest halo, with slot 0
    // On the CPU, each thread's fast memory.
    char *staging;
    size_t staging_size;
} ListView;
