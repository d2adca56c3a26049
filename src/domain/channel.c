#include "domain/channel.h"

#include "base/clock.h"
#include "base/memory.h"
#include "device/sharing.h"
#include "domain/party.h"
#include "domain/post.h"
#include "domain/ranks.h"
#include "domain/world.h"

typedef enum { SENDING, RECEIVING } Direction;

typedef struct Transfer {
    const char *outgoing;
    bool in_flight, staged, posted[2];
    size_t round; // counted from 0
    double posted_at;
    PinnedBuffer staging[2];
    Event ready, arrived;
    MPI_Request *requests; // four for each peer: two of data, then two of sizes
} Transfer;

Transport *transport(void) {
    static Transport settings;
    if (settings.round_size) return &settings;
    const char *bytes = getenv("MOTE_ROUND_BYTES"), *delay = getenv("MOTE_DELAY_MICROSECONDS");
    settings.round_size = bytes ? (size_t)min_int(max_int(strtoll(bytes, NULL, 10), 1), INT32_MAX) : 64 << 20;
    settings.delay_seconds = delay ? 1e-6 * strtod(delay, NULL) : 0;
    return &settings;
}

Status channel_add_peer(Channel *channel, int rank) {
    if (!channel->transfer) TRY(ALLOCATE(channel->transfer, 1));
    size_t count = (size_t)channel->peer_count + 1;
    TRY(memory_resize(&channel->transfer->requests, 4 * count, sizeof(MPI_Request)));
    for (size_t i = 0; i < 4 * count; i++) channel->transfer->requests[i] = MPI_REQUEST_NULL;
    TRY(RESIZE(channel->peers, count));
    channel->peers[channel->peer_count++] = (Peer){.rank = rank};
    return MOTE_OK;
}

int channel_find_peer(const Channel *channel, int rank) {
    for (int i = 0; i < channel->peer_count; i++)
        if (channel->peers[i].rank == rank) return i;
    return -1;
}

static size_t message_size(const Peer *peer, Direction direction) {
    return direction == SENDING ? peer->send_size : peer->receive_size;
}

// The part of one peer's message that goes in the present round.
typedef struct {
    int peer;
    size_t size, offset, staging_offset;
    size_t message_offset;
} Piece;

// Steps through the pieces, from a Piece whose `peer` is -1. A rank's message to itself has none.
static bool next_piece(const Channel *channel, Direction direction, Piece *piece) {
    const size_t limit = transport()->round_size, done = channel->transfer->round * limit;
    do {
        if (piece->peer >= 0) piece->message_offset += message_size(&channel->peers[piece->peer], direction);
        piece->staging_offset += piece->size;
        if (++piece->peer == channel->peer_count) return false;
        const Peer *peer = &channel->peers[piece->peer];
        size_t size = peer->rank == rank_index() ? 0 : message_size(peer, direction);
        piece->size = size <= done ? 0 : size - done < limit ? size - done : limit;
        piece->offset = piece->message_offset + done;
    } while (piece->size == 0);
    return true;
}

static size_t round_size(const Channel *channel, Direction direction) {
    Piece piece = {.peer = -1};
    while (next_piece(channel, direction, &piece)) continue;
    return piece.staging_offset;
}

static char *device_place(const Channel *channel, Direction direction, Piece piece) {
    return (direction == SENDING ? (char *)channel->transfer->outgoing : (char *)channel->incoming.data) +
           piece.offset;
}

static Status reserve_staging(Channel *channel, Device *device, Direction direction) {
    Transfer *transfer = channel->transfer;
    return transfer->staged
               ? pinned_reserve(&transfer->staging[direction], device, round_size(channel, direction))
               : MOTE_OK;
}

// Copies the round between the device and the pinned memory.
static Status stage(Channel *channel, Device *device, Direction direction) {
    Transfer *transfer = channel->transfer;
    TRY(reserve_staging(channel, device, direction));
    for (Piece piece = {.peer = -1}; transfer->staged && next_piece(channel, direction, &piece);) {
        char *host = (char *)transfer->staging[direction].data + piece.staging_offset;
        char *place = device_place(channel, direction, piece);
        TRY(queue_copy(&device->side_queue, direction == SENDING ? host : place,
                       direction == SENDING ? place : host, piece.size));
    }
    return MOTE_OK;
}

static Status post(Channel *channel, Device *device, Direction direction) {
    Transfer *transfer = channel->transfer;
    if (transfer->posted[direction]) return MOTE_OK;
    transfer->posted[direction] = true;
    if (direction == SENDING) transfer->posted_at = clock_seconds();
    TRY(reserve_staging(channel, device, direction));
    for (Piece piece = {.peer = -1}; next_piece(channel, direction, &piece);) {
        char *data = transfer->staged ? (char *)transfer->staging[direction].data + piece.staging_offset
                                      : device_place(channel, direction, piece);
        int rank = channel->peers[piece.peer].rank;
        MPI_Request *request = &transfer->requests[2 * piece.peer + (int)direction];
        if (direction == SENDING) {
            MPI_Isend(data, (int)piece.size, MPI_BYTE, rank, 2 * (int)channel->tag, ranks_world(), request);
            transport()->bytes_sent += (int64_t)piece.size;
        } else {
            MPI_Irecv(data, (int)piece.size, MPI_BYTE, rank, 2 * (int)channel->tag, ranks_world(), request);
        }
    }
    return MOTE_OK;
}

static MPI_Request *size_requests(const Channel *channel) {
    return channel->transfer->requests + 2 * (size_t)channel->peer_count;
}

static void post_sizes(Channel *channel) {
    MPI_Request *request = size_requests(channel);
    const int tag = 2 * (int)channel->tag + 1;
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++, request += 2) {
        peer->receive_size = peer->send_size;
        if (peer->rank == rank_index()) continue;
        MPI_Irecv(&peer->receive_size, sizeof(size_t), MPI_BYTE, peer->rank, tag, ranks_world(), request);
        MPI_Isend(&peer->send_size, sizeof(size_t), MPI_BYTE, peer->rank, tag, ranks_world(), request + 1);
    }
}

static Status reserve_incoming(Channel *channel, Device *device) {
    size_t size = 0;
    for (int i = 0; i < channel->peer_count; i++) size += channel->peers[i].receive_size;
    if (size <= channel->incoming.size) return MOTE_OK;
    return buffer_create_unset(&channel->incoming, device, size + (channel->tells_sizes ? size / 4 : 0),
                               "messages");
}

// Makes room for all messages, and delivers this rank's own.
static Status prepare_incoming(Channel *channel, Queue *queue) {
    size_t sent = 0, received = 0;
    TRY(reserve_incoming(channel, queue->device));
    for (const Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        if (peer->rank == rank_index() && peer->send_size > 0)
            TRY(queue_copy(queue, (char *)channel->incoming.data + received,
                           channel->transfer->outgoing + sent, peer->send_size));
        sent += peer->send_size;
        received += peer->receive_size;
    }
    return MOTE_OK;
}

Status channel_send(Channel *channel, Queue *queue, const void *outgoing) {
    if (channel->peer_count == 0) return MOTE_OK;
    if (ranks_are_slices()) return post_send(party_now()->post, channel, queue, outgoing);
    Transfer *transfer = channel->transfer;
    Device *device = queue->device;
    transfer->outgoing = outgoing;
    transfer->staged = device->target == TARGET_CUDA && !ranks_take_device_pointers();
    transfer->round = 0;
    transfer->in_flight = true;
    if (channel->tells_sizes)
        post_sizes(channel);
    else
        TRY(prepare_incoming(channel, queue));
    TRY(event_record(&transfer->ready, queue));
    TRY(queue_follow(&device->side_queue, &transfer->ready));
    TRY(stage(channel, device, SENDING));
    // The CPU's data is ready now, and its core work will keep the host busy. A GPU's host has that time
    // free.
    if (device->target == TARGET_CUDA) return MOTE_OK;
    if (!channel->tells_sizes) TRY(post(channel, device, RECEIVING));
    return post(channel, device, SENDING);
}

static Status complete_round(Channel *channel, Device *device) {
    Transfer *transfer = channel->transfer;
    TRY(queue_wait(&device->side_queue));
    TRY(post(channel, device, RECEIVING));
    TRY(post(channel, device, SENDING));
    MPI_Waitall(2 * channel->peer_count, transfer->requests, MPI_STATUSES_IGNORE);
    while (clock_seconds() < transfer->posted_at + transport()->delay_seconds) continue;
    transfer->posted[SENDING] = transfer->posted[RECEIVING] = false;
    transport()->rounds++;
    transport()->most_rounds = max_int(transport()->most_rounds, (int64_t)transfer->round + 1);
    return stage(channel, device, RECEIVING);
}

static Status receive_by_post(Post *post, Channel *channel, Queue *queue) {
    TRY(post_await(post, channel));
    if (!channel->passes_letters) TRY(reserve_incoming(channel, queue->device));
    return post_deliver(post, channel, queue);
}

Status channel_receive(Channel *channel, Queue *queue) {
    if (channel->peer_count == 0) return MOTE_OK;
    if (ranks_are_slices()) return receive_by_post(party_now()->post, channel, queue);
    Transfer *transfer = channel->transfer;
    Device *device = queue->device;
    if (channel->tells_sizes) {
        MPI_Waitall(2 * channel->peer_count, size_requests(channel), MPI_STATUSES_IGNORE);
        TRY(prepare_incoming(channel, queue));
    }
    do {
        TRY(complete_round(channel, device));
        transfer->round++;
        TRY(stage(channel, device, SENDING));
    } while (round_size(channel, SENDING) + round_size(channel, RECEIVING) > 0);
    transfer->in_flight = false;
    TRY(event_record(&transfer->arrived, &device->side_queue));
    return queue_follow(queue, &transfer->arrived);
}

void channel_release(Channel *channel) {
    Transfer *transfer = channel->transfer;
    // After a failure MPI may still be using the memory of an exchange, and the process is about to end.
    if (transfer && transfer->in_flight) return;
    if (transfer) {
        for (int direction = 0; direction < 2; direction++) pinned_release(&transfer->staging[direction]);
        event_release(&transfer->ready);
        event_release(&transfer->arrived);
        free(transfer->requests);
    }
    free(transfer);
    for (int i = 0; i < channel->peer_count; i++) buffer_release(&channel->peers[i].letter);
    free(channel->peers);
    buffer_release(&channel->incoming);
    *channel = (Channel){.tag = channel->tag, .tells_sizes = channel->tells_sizes};
}
