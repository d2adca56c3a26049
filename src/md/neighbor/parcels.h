// What migration and ghosts share: the blocks within the ghost range, and rows that are chosen for them.
#pragma once

#include "domain/channel.h"
#include "md/md.h"
#include "md/neighbor/parcel_kernels.h"

// A zeroed Parcels is a valid empty one.
typedef struct {
    Channel new_rows; // of leavers and of new ghosts
    Channel values;   // of the ghosts that there are, to the same peers
    Channel sites;    // the same, for their sites, which are read where they arrive
    Channel far_rows; // of leavers, to all ranks, while that is needed
    double range[3];  // of the ghosts, in the ruler's units
    Buffer cuts, peer_boxes;

    // What was last picked: after a rebuild, the rows that are the peers' ghosts.
    int64_t picked_count, most_picked;
    int32_t *picked; // by bin, on the host
    Buffer counts, picks, rows;
    Buffer outgoing;
} Parcels;

// Finds the peers for the box of the last rebuild and the present cuts. It needs no other block.
Status parcels_find_peers(Md *md);
// The present cuts, on the device until the next call.
Status parcels_upload_cuts(Md *md, Queue *queue, Cuts *cuts);
// Sets `picked`, and `rows` in the order of the bins. Waits for the device.
Status parcels_pick(Md *md, Queue *queue, pick_ghosts_entry *kernel, int bin_count);
// For the sizes that its peers have: in their letters, or in `outgoing`.
Status parcels_make_room(Md *md, Channel *channel);
// Packs `count` rows into `outgoing`, and sends them in the sizes that the channel's peers have.
Status parcels_send(Md *md, Queue *queue, Channel *channel, ParcelArgs args, int64_t count);
// Runs unpack_parcel or add_parcel on what has come.
Status parcels_read(Queue *queue, const Channel *channel, pack_parcel_entry *kernel, ParcelArgs args,
                    int64_t count);
// Frees what has come, for a channel that is seldom used.
void parcels_discard(const Channel *channel);
// Waits for rows of these columns, and writes them to the table after the block's own.
Status parcels_append(Md *md, Queue *queue, Channel *channel, unsigned carried_by, int64_t *count);
void parcels_release(Parcels *parcels);

static inline size_t packed_row_size(const Columns *columns) {
    return (size_t)columns_packed_words(columns) * sizeof(uint32_t);
}
