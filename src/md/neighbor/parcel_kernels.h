// The kernels that choose rows for other blocks, and pack and unpack them.
#pragma once

#include "device/kernel.h"
#include "domain/table.h"
#include "md/neighbor/list_view.h"

// A row that goes to a *bin*: a rank or a peer.
typedef struct {
    int32_t row, bin, arrival;
} Pick;

typedef struct {
    ListedPositions listed;
    Ruler ruler;
    Box owned;
    const uint32_t *groups;
    Cuts cuts;
    // For ghosts: the peers' blocks.
    const Box *peers;
    double range[3];

    int bin_count;
    int32_t *counts; // by bin, and then of all
    Pick *picks;     // those that do not fit are only counted
    int64_t capacity;
} PickArgs;

KERNEL_DECLARE(pick_leavers, int64_t, PickArgs);
KERNEL_DECLARE(pick_ghosts, int64_t, PickArgs);

typedef struct {
    const Pick *picks;
    const int32_t *firsts; // by bin
    int32_t *rows;
} PickOrderArgs;

KERNEL_DECLARE(order_picks, int64_t, PickOrderArgs);

// Item i is the table's row `first_row + rows[i]` and the message's row `places[i]`; a NULL list gives i.
typedef struct {
    Columns columns;
    int64_t first_row;
    const int32_t *rows, *places;
    uint32_t *message;
    // Unless both are 0, the message has only these rows, side by side: word after word.
    int64_t first_place, end_place;
    uint32_t *groups; // unless NULL, packed rows leave all groups
} ParcelArgs;

KERNEL_DECLARE(pack_parcel, int64_t, ParcelArgs);
KERNEL_DECLARE(unpack_parcel, int64_t, ParcelArgs);
// For columns of 64-bit integers.
KERNEL_DECLARE(add_parcel, int64_t, ParcelArgs);

typedef struct {
    ListView lists;
    const int32_t *rows; // by place
    SiteMessages messages;
} SiteParcelArgs;

KERNEL_DECLARE(pack_sites, int64_t, SiteParcelArgs);
