#include "domain/halo.h"

#include "base/memory.h"
#include "device/upload.h"
#include "domain/mesh_kernels.h"
#include "domain/ranks.h"

enum { SENT, RECEIVED };

typedef struct {
    HaloPair *pairs[3];
    int64_t lengths[3];
} AxisLists;

typedef struct {
    int64_t *places;
    int64_t count;
} PlaceList;

static bool stays_in_place(const AxisLists *lists) {
    for (int axis = 0; axis < 3; axis++)
        for (int64_t i = 0; i < lists->lengths[axis]; i++)
            if (lists->pairs[axis][i].from != lists->pairs[axis][i].to) return false;
    return true;
}

static Status append_product(PlaceList *list, const AxisLists *lists, int side, bool skips_own_place) {
    if (skips_own_place && stays_in_place(lists)) return MOTE_OK;
    TRY(RESIZE(list->places,
               (size_t)(list->count + lists->lengths[0] * lists->lengths[1] * lists->lengths[2])));
    for (const HaloPair *z = lists->pairs[2]; z < lists->pairs[2] + lists->lengths[2]; z++)
        for (const HaloPair *y = lists->pairs[1]; y < lists->pairs[1] + lists->lengths[1]; y++)
            for (const HaloPair *x = lists->pairs[0]; x < lists->pairs[0] + lists->lengths[0]; x++) {
                int64_t from = x->from + y->from + z->from, to = x->to + y->to + z->to;
                if (from != to || !skips_own_place) list->places[list->count++] = side == SENT ? from : to;
            }
    return MOTE_OK;
}

static Status append_places(PlaceList *list, HaloPlan plan, int side, int peer) {
    const Box sender = partition_box(plan.senders, side == SENT ? rank_index() : peer);
    const Box receiver = partition_box(plan.receivers, side == SENT ? peer : rank_index());
    if (box_volume(sender) == 0 || box_volume(receiver) == 0) return MOTE_OK;
    AxisLists lists = {0};
    for (int axis = 0; axis < 3; axis++) {
        lists.lengths[axis] = plan.list(plan.context, axis, sender, receiver, NULL);
        if (lists.lengths[axis] == 0) return MOTE_OK;
    }
    Status status = MOTE_OK;
    for (int axis = 0; axis < 3 && status == MOTE_OK; axis++) {
        status = ALLOCATE(lists.pairs[axis], (size_t)lists.lengths[axis]);
        if (status == MOTE_OK) plan.list(plan.context, axis, sender, receiver, lists.pairs[axis]);
    }
    if (status == MOTE_OK)
        status = append_product(list, &lists, side, peer == rank_index() && plan.senders == plan.receivers);
    for (int axis = 0; axis < 3; axis++) free(lists.pairs[axis]);
    return status;
}

static Status find_peers(Halo *halo, Device *device, HaloPlan plan, PlaceList lists[2]) {
    for (int peer = 0; peer < rank_count(); peer++) {
        for (int side = 0; side < 2; side++) TRY(append_places(&lists[side], plan, side, peer));
        if (lists[SENT].count == halo->counts[SENT] && lists[RECEIVED].count == halo->counts[RECEIVED])
            continue;
        TRY(channel_add_peer(&halo->channel, peer));
        TRY(RESIZE(halo->by_peer, (size_t)halo->channel.peer_count));
        for (int side = 0; side < 2; side++) {
            halo->by_peer[halo->channel.peer_count - 1][side] = lists[side].count - halo->counts[side];
            halo->counts[side] = lists[side].count;
        }
    }
    for (int side = 0; side < 2; side++)
        TRY(buffer_upload(&halo->places[side], device, lists[side].places,
                          (size_t)lists[side].count * sizeof(int64_t), "messages"));
    return MOTE_OK;
}

Status halo_create(Halo *halo, Device *device, HaloPlan plan) {
    *halo = (Halo){.channel.tag = plan.tag};
    PlaceList lists[2] = {{0}, {0}};
    Status status = find_peers(halo, device, plan, lists);
    for (int side = 0; side < 2; side++) free(lists[side].places);
    return status;
}

void halo_release(Halo *halo) {
    channel_release(&halo->channel);
    free(halo->by_peer);
    for (int side = 0; side < 2; side++) buffer_release(&halo->places[side]);
    buffer_release(&halo->outgoing);
    *halo = (Halo){0};
}

Status halo_send(Halo *halo, Queue *queue, HaloArray array) {
    const size_t value_size = (size_t)array.components * device_real_size(queue->device);
    for (int i = 0; i < halo->channel.peer_count; i++) {
        halo->channel.peers[i].send_size = (size_t)halo->by_peer[i][SENT] * value_size;
        halo->channel.peers[i].receive_size = (size_t)halo->by_peer[i][RECEIVED] * value_size;
    }
    TRY(buffer_reserve(&halo->outgoing, queue->device, (size_t)halo->counts[SENT] * value_size, "messages"));
    TRY(pack_halo(queue, halo->counts[SENT],
                  &(HaloArgs){array, halo->places[SENT].data, halo->outgoing.data}));
    return channel_send(&halo->channel, queue, halo->outgoing.data);
}

Status halo_receive(Halo *halo, Queue *queue, HaloArray array) {
    TRY(channel_receive(&halo->channel, queue));
    return unpack_halo(queue, halo->counts[RECEIVED],
                       &(HaloArgs){array, halo->places[RECEIVED].data, halo->channel.incoming.data});
}
