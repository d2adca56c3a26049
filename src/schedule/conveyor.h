// Brings a streamed run's slices to the device and away again, while it computes. Only conveyor_nap waits.
#pragma once

#include "domain/ring.h"

// Slices on their way in each direction.
enum { CONVEYOR_DEPTH = 2 };

typedef struct Haul Haul;

// A zeroed Conveyor may be released.
typedef struct {
    Depot depot;
    Ring *ring;
    bool is_first;     // its rank keeps the slices that are in no window
    CargoLine waiting; // slices; on the other ranks, orders and notes among them
    CargoLine notes;   // that have come round to the first rank
    Queue in, out;
    Haul *coming, *going;
    int coming_count, going_count;
    Haul *kept; // slices that stay on the device between sweeps
    int kept_count;
    int backlog; // of the ring
} Conveyor;

// Collective over the processes. `folder` may be NULL.
Status conveyor_create(Conveyor *conveyor, Device *device, size_t page_size, const char *folder);
void conveyor_release(Conveyor *conveyor);

// Moves on what it can, and sets `has_moved` if anything did.
Status conveyor_turn(Conveyor *conveyor, bool *has_moved);
// For when nothing has moved.
void conveyor_nap(void);

// Gives the next slice, if it has reached the device.
bool conveyor_take_slice(Conveyor *conveyor, Parcel *parcel);
// Gives the first of those that were kept.
void conveyor_take_kept_slice(Conveyor *conveyor, Parcel *parcel);
// Gives the next order or notes, if no slice is before them; else NULL.
Cargo *conveyor_take_message(Conveyor *conveyor);

// Both take what they are given, and keep the order. A slice that stays waits on this rank again.
Status conveyor_send_slice(Conveyor *conveyor, Parcel *parcel, bool stays);
Status conveyor_send_message(Conveyor *conveyor, Cargo *message);
// Takes a slice, and leaves it on the device.
Status conveyor_keep_slice(Conveyor *conveyor, Parcel *parcel);
