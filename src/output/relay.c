#include "output/relay.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "output/backlog.h"
#include "output/writer.h"

enum { SMALLEST_PIECE = 1 << 12, LARGEST_PIECE = 1 << 25, ALIGNMENT = 256 };

static int64_t free_memory(const Relay *relay) {
    return (int64_t)(relay->device->memory_capacity - relay->device->memory_used + relay->stage.size);
}

size_t relay_piece_size(const Relay *relay) {
    return (size_t)max_int(SMALLEST_PIECE, min_int(free_memory(relay) / 8, LARGEST_PIECE));
}

static bool copies_overlap(const Relay *relay) {
    return relay->feeds_writer && relay->device->side_queue.stream;
}

// The stage is made in one piece, as the driver finds no memory while a copy is under way.
static Status make_room(Relay *relay, size_t size) {
    if (relay->staged + size <= relay->stage.size) return MOTE_OK;
    TRY(queue_wait(&relay->device->side_queue));
    relay->staged = 0;
    if (size <= relay->stage.size) return MOTE_OK;
    const int64_t ample = min_int((int64_t)(relay->expected_size + 4 * size), free_memory(relay) / 4);
    return buffer_create_unset(&relay->stage, relay->device,
                               (size_t)max_int((int64_t)size, copies_overlap(relay) ? ample : 0), "output");
}

static Status await_copy(void *copied) {
    const Status status = event_wait(copied);
    event_release(copied);
    free(copied);
    return status;
}

static Status make_writer_wait(Queue *copies) {
    Event *copied = NULL;
    TRY(ALLOCATE(copied, 1));
    const Status status = event_record(copied, copies);
    writer_submit(await_copy, copied);
    return status;
}

static Status copy_piece(Relay *relay, void *host, size_t size) {
    Queue *copies = &relay->device->side_queue;
    TRY(event_record(&relay->filled, &relay->device->queue));
    TRY(queue_follow(copies, &relay->filled));
    TRY(queue_copy(copies, host, (char *)relay->stage.data + relay->staged, size));
    if (!copies_overlap(relay)) return queue_wait(copies);
    relay->staged += (size_t)divide_up((int64_t)size, ALIGNMENT) * ALIGNMENT;
    return make_writer_wait(copies);
}

static Status pass_piece(Relay *relay, PieceSource source, Piece piece) {
    Device *device = relay->device;

    void *loan = NULL;
    TRY(relay->feeds_writer ? backlog_borrow(device, piece.size, &loan)
                            : pinned_reserve(&relay->host, device, piece.size));
    void *host = loan ? loan : relay->host.data;
    Status status = copy_piece(relay, host, piece.size);
    if (status == MOTE_OK) status = source.deliver(source.context, host, piece);
    if (status != MOTE_OK) queue_wait(&device->side_queue);
    if (loan) backlog_give_back(loan);
    return status;
}

Status relay_run(Relay *relay, PieceSource source) {
    for (;;) {
        TRY(make_room(relay, source.largest_size));
        Piece piece = {0};
        TRY(source.fill(source.context, (char *)relay->stage.data + relay->staged, &piece));
        if (piece.size == 0) return queue_wait(&relay->device->queue); // a file must not outlive a fault
        TRY(pass_piece(relay, source, piece));
    }
}

void relay_release(Relay *relay) {
    buffer_release_after(&relay->stage, &relay->device->side_queue);
    pinned_release(&relay->host);
    event_release(&relay->filled);
}
