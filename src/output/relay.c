#include "output/relay.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "output/backlog.h"
#include "output/writer.h"

enum { SMALLEST_PIECE = 1 << 12, LARGEST_PIECE = 1 << 25 };

static size_t free_memory(const Device *device) {
    return device->memory_capacity - device->memory_used;
}

size_t relay_piece_size(const Relay *relay) {
    const int64_t size = max_int((int64_t)free_memory(relay->device) / 8, (int64_t)relay->stage.size);
    return (size_t)max_int(SMALLEST_PIECE, min_int(size, LARGEST_PIECE));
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
    TRY(queue_copy(copies, host, relay->stage.data, size));
    if (!copies->stream) return MOTE_OK; // the CPU has done it, and fills the same stage again
    buffer_release_after(&relay->stage, copies);
    return relay->feeds_writer ? make_writer_wait(copies) : queue_wait(copies);
}

static Status pass_piece(Relay *relay, PieceSource source, Piece piece) {
    Device *device = relay->device;
    if (device->memory_being_freed > free_memory(device) / 2) TRY(queue_wait(&device->side_queue));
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
        if (relay->stage.size < source.largest_size)
            TRY(buffer_create_unset(&relay->stage, relay->device, source.largest_size, "output"));
        Piece piece = {0};
        TRY(source.fill(source.context, relay->stage.data, &piece));
        if (piece.size == 0) return queue_wait(&relay->device->queue); // a file must not outlive a fault
        TRY(pass_piece(relay, source, piece));
    }
}

void relay_release(Relay *relay) {
    buffer_release(&relay->stage);
    pinned_release(&relay->host);
    event_release(&relay->filled);
}
