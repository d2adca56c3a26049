#include "md/neighbor/parcel_kernels.h"

#include "md/neighbor/sites.h"

KERNEL_INLINE void find_place(const PickArgs *args, int64_t row, double place[3]) {
    double position[3];
    listed_position(&args->listed, row, position);
    ruler_read(&args->ruler, position, place);
}

KERNEL_INLINE void pick(const PickArgs *args, int64_t row, int bin) {
    const Pick picked = {(int32_t)row, bin, atomic_add_32(&args->counts[bin], 1)};
    const int32_t number = atomic_add_32(&args->counts[args->bin_count], 1);
    if (number < args->capacity) args->picks[number] = picked;
}

ITEM_KERNEL(pick_leavers, PickArgs) {
    if (args->groups[item] == 0) return;
    double place[3];
    find_place(args, item, place);
    const Cell unit = {{(int)place[0], (int)place[1], (int)place[2]}};
    if (!box_contains(args->owned, unit)) pick(args, item, cuts_owner(&args->cuts, place));
}

ITEM_KERNEL(pick_ghosts, PickArgs) {
    double place[3];
    find_place(args, item, place);
    bool is_inner = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double depth = args->range[axis], at = place[axis];
        if (args->cuts.ranks[axis] > 1)
            is_inner = is_inner && at - args->owned.lo[axis] > depth && args->owned.hi[axis] - at > depth;
    }
    for (int peer = 0; !is_inner && peer < args->bin_count; peer++)
        if (ruler_is_near(&args->ruler, place, args->peers[peer], args->range)) pick(args, item, peer);
}

ITEM_KERNEL(order_picks, PickOrderArgs) {
    const Pick picked = args->picks[item];
    args->rows[args->firsts[picked.bin] + picked.arrival] = picked.row;
}

// Items that are places begin with the message's first.
KERNEL_INLINE int64_t parcel_item(const ParcelArgs *args, int64_t item) {
    return args->places ? item : args->first_place + item;
}

KERNEL_INLINE int64_t parcel_row(const ParcelArgs *args, int64_t item) {
    return args->first_row + (args->rows ? args->rows[parcel_item(args, item)] : parcel_item(args, item));
}

// Its words are NULL for an item of another message.
KERNEL_INLINE PackedRow parcel_words(const ParcelArgs *args, int64_t item) {
    const int64_t place = args->places ? args->places[item] : parcel_item(args, item);
    if (args->end_place == 0)
        return packed_row_at(args->message + place * columns_packed_words(&args->columns));
    const bool is_here = place >= args->first_place && place < args->end_place;
    const PackedRow packed = {is_here ? args->message + (place - args->first_place) : NULL,
                              args->end_place - args->first_place};
    return packed;
}

ITEM_KERNEL(pack_parcel, ParcelArgs) {
    const PackedRow packed = parcel_words(args, item);
    if (!packed.words) return;
    const int64_t row = parcel_row(args, item);
    columns_pack_row(&args->columns, row, packed);
    if (args->groups) args->groups[row] = 0;
}

ITEM_KERNEL(unpack_parcel, ParcelArgs) {
    const PackedRow packed = parcel_words(args, item);
    if (packed.words) columns_unpack_row(&args->columns, parcel_row(args, item), packed);
}

ITEM_KERNEL(add_parcel, ParcelArgs) {
    const int64_t row = parcel_row(args, item);
    const PackedRow packed = parcel_words(args, item);
    for (int column = 0; packed.words && column < args->columns.count; column++) {
        const int64_t term = (int64_t)unpack_wide_value(&args->columns, column, packed);
        if (term) atomic_add_64((int64_t *)args->columns.data[column] + row, term);
    }
}

ITEM_KERNEL(pack_sites, SiteParcelArgs) {
    real site[3], *packed = site_in_messages(&args->messages, (int32_t)item);
    site_in_frame(&args->lists, args->lists.frame.is_tilted, args->rows[item], site);
    for (int axis = 0; axis < 3; axis++) packed[axis] = site[axis];
}
