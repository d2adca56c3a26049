#include "domain/halo.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "device/upload.h"
#include "domain/mesh_kernels.h"
#include "domain/party.h"
#include "domain/ranks.h"

enum { SENT, RECEIVED };

typedef struct {
    Box sender, receiver;
    int64_t lengths[3];
} Passage;

static int64_t passage_size(const Passage *passage) {
    return passage->lengths[0] * passage->lengths[1] * passage->lengths[2];
}

// Most ranks are told apart at once along the axis that has the most cuts.
static Passage find_passage(HaloPlan plan, int side, int peer) {
    Passage passage = {partition_box(plan.senders, side == SENT ? rank_index() : peer),
                       .receiver = partition_box(plan.receivers, side == SENT ? peer : rank_index())};
    if (box_volume(passage.sender) == 0 || box_volume(passage.receiver) == 0) return passage;
    if (plan.skips_self && peer == rank_index()) return passage;
    const int *ranks = plan.senders->ranks;
    const int first = ranks[2] >= ranks[1] && ranks[2] >= ranks[0] ? 2 : ranks[1] >= ranks[0];
    for (int i = 0, axis = first; i < 3; i++, axis = (axis + 1) % 3)
        if (!(passage.lengths[axis] = plan.list(plan.context, axis, passage.sender, passage.receiver, NULL)))
            break;
    return passage;
}

static int64_t pair_count(const Passage *passage) {
    return passage->lengths[0] + passage->lengths[1] + passage->lengths[2];
}

// The three axes' lists, one after another, for the caller to free.
static Status list_pairs(HaloPlan plan, const Passage *passage, HaloPair **pairs) {
    TRY(ALLOCATE(*pairs, (size_t)pair_count(passage)));
    HaloPair *next = *pairs;
    for (int axis = 0; axis < 3; axis++)
        next += plan.list(plan.context, axis, passage->sender, passage->receiver, next);
    return MOTE_OK;
}

static bool skips_own_places(HaloPlan plan, int peer) {
    return peer == rank_index() && plan.senders == plan.receivers;
}

static Status count_values(HaloPlan plan, int side, int peer, int64_t *count) {
    const Passage passage = find_passage(plan, side, peer);
    *count = passage_size(&passage);
    if (*count == 0 || !skips_own_places(plan, peer)) return MOTE_OK;
    HaloPair *pairs = NULL;
    TRY(list_pairs(plan, &passage, &pairs));
    int64_t staying = 0;
    while (staying < pair_count(&passage) && pairs[staying].from == pairs[staying].to) staying++;
    if (staying == pair_count(&passage)) *count = 0;
    free(pairs);
    return MOTE_OK;
}

// Lists the peers in `ranks`. The channel keeps its memory if they are those that it has.
static Status find_peers(Halo *halo, HaloPlan plan, int **ranks) {
    int count = 0;
    bool are_known = true;
    for (int peer = 0; peer < rank_count(); peer++) {
        int64_t counts[2];
        for (int side = 0; side < 2; side++) TRY(count_values(plan, side, peer, &counts[side]));
        if (counts[SENT] + counts[RECEIVED] == 0) continue;
        TRY(RESIZE(*ranks, (size_t)count + 1));
        TRY(RESIZE(halo->by_peer, (size_t)count + 1));
        for (int side = 0; side < 2; side++) halo->counts[side] += halo->by_peer[count][side] = counts[side];
        are_known &= channel_find_peer(&halo->channel, peer) == count;
        (*ranks)[count++] = peer;
    }
    if (!are_known || count != halo->channel.peer_count) channel_release(&halo->channel);
    halo->channel.tag = plan.tag;
    halo->channel.passes_letters = ranks_are_slices();
    for (int i = 0; i < count; i++)
        if (i >= halo->channel.peer_count) TRY(channel_add_peer(&halo->channel, (*ranks)[i]));
    return MOTE_OK;
}

// The device multiplies the lists out, as a streamed slice needs its places anew in each sweep.
static Status fill_places(Buffer *lists, Device *device, HaloPlan plan, int side, int peer, int64_t *places) {
    const Passage passage = find_passage(plan, side, peer);
    HaloPair *pairs = NULL;
    TRY(list_pairs(plan, &passage, &pairs));
    Status status =
        buffer_upload(lists, device, pairs, (size_t)pair_count(&passage) * sizeof *pairs, "messages");
    const PlaceArgs args = {lists->data,
                            {passage.lengths[0], passage.lengths[1]},
                            side == RECEIVED,
                            skips_own_places(plan, peer),
                            places};
    if (status == MOTE_OK) status = multiply_places(&device->queue, passage_size(&passage), &args);
    free(pairs);
    return status;
}

Status halo_plan(Halo *halo, Device *device, HaloPlan plan) {
    int *ranks = NULL;
    halo->counts[SENT] = halo->counts[RECEIVED] = 0;
    const Status status = find_peers(halo, plan, &ranks);
    free(ranks);
    TRY(status);
    for (int side = 0; side < 2; side++) {
        TRY(buffer_reserve(&halo->places[side], device, (size_t)halo->counts[side] * sizeof(int64_t),
                           "messages"));
        int64_t *places = halo->places[side].data;
        for (int i = 0; i < halo->channel.peer_count; i++) {
            if (halo->by_peer[i][side] == 0) continue;
            TRY(fill_places(&halo->lists, device, plan, side, halo->channel.peers[i].rank, places));
            places += halo->by_peer[i][side];
        }
    }
    return MOTE_OK;
}

void halo_release(Halo *halo) {
    channel_release(&halo->channel);
    free(halo->by_peer);
    for (int side = 0; side < 2; side++) buffer_release(&halo->places[side]);
    buffer_release(&halo->outgoing);
    buffer_release(&halo->lists);
    *halo = (Halo){0};
}

static Status run_on_letters(Halo *halo, Queue *queue, HaloArray array, int side) {
    const int64_t *places = halo->places[side].data;
    for (int i = 0; i < halo->channel.peer_count; places += halo->by_peer[i++][side]) {
        Peer *peer = &halo->channel.peers[i];
        if (side == SENT && peer->letter.size < peer->send_size)
            TRY(buffer_create_unset(&peer->letter, queue->device, peer->send_size, "messages"));
        TRY((side == SENT ? pack_halo : unpack_halo)(queue, halo->by_peer[i][side],
                                                     &(HaloArgs){array, places, peer->letter.data}));
    }
    return MOTE_OK;
}

Status halo_send(Halo *halo, Queue *queue, HaloArray array) {
    const size_t value_size = (size_t)array.components * device_real_size(queue->device);
    for (int i = 0; i < halo->channel.peer_count; i++) {
        halo->channel.peers[i].send_size = (size_t)halo->by_peer[i][SENT] * value_size;
        halo->channel.peers[i].receive_size = (size_t)halo->by_peer[i][RECEIVED] * value_size;
    }
    if (halo->channel.passes_letters) {
        TRY(run_on_letters(halo, queue, array, SENT));
        return channel_send(&halo->channel, queue, NULL);
    }
    TRY(buffer_reserve(&halo->outgoing, queue->device, (size_t)halo->counts[SENT] * value_size, "messages"));
    TRY(pack_halo(queue, halo->counts[SENT],
                  &(HaloArgs){array, halo->places[SENT].data, halo->outgoing.data}));
    return channel_send(&halo->channel, queue, halo->outgoing.data);
}

Status halo_receive(Halo *halo, Queue *queue, HaloArray array) {
    TRY(channel_receive(&halo->channel, queue));
    if (halo->channel.passes_letters) return run_on_letters(halo, queue, array, RECEIVED);
    return unpack_halo(queue, halo->counts[RECEIVED],
                       &(HaloArgs){array, halo->places[RECEIVED].data, halo->channel.incoming.data});
}
