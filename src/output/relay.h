// Brings values from the device to the host in pieces. For the writer, they may still be on their way when
// the steps go on; until then they take up to a quarter of the device's free memory.
#pragma once

#include "device/device.h"

typedef struct {
    int64_t first, count; // the source's own
    size_t size;          // 0 after the last piece
} Piece;

typedef struct {
    // Queues the work that fills `stage`, on the device, with the next piece.
    Status (*fill)(void *context, void *stage, Piece *piece);
    // Takes the pieces in their order.
    Status (*deliver)(void *context, const void *host, Piece piece);
    void *context;
    size_t largest_size;
} PieceSource;

// With its device set, it may be used and released.
typedef struct {
    Device *device;
    // Pieces go to the backlog. Only the jobs that `deliver` submits may read them, as the writer waits for
    // them.
    bool feeds_writer;
    size_t expected_size; // of all pieces, if it is known
    Buffer stage;
    size_t staged; // the bytes at its start that may still be on their way
    PinnedBuffer host;
    Event filled;
} Relay;

// The size that pieces should not exceed: large enough for full speed, if the device has the room.
size_t relay_piece_size(const Relay *relay);
Status relay_run(Relay *relay, PieceSource source);
void relay_release(Relay *relay);
