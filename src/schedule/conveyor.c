#include "schedule/conveyor.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "domain/ranks.h"

#include <unistd.h>

// A copy between a parcel and its cargo.
struct Haul {
    Haul *next;
    Parcel parcel;
    Cargo *cargo;
    Event done;
    bool stays;
};

Status conveyor_create(Conveyor *conveyor, Device *device, size_t page_size, const char *folder) {
    *conveyor =
        (Conveyor){.depot = {device, page_size, .files.folder = folder}, .is_first = rank_index() == 0};
    TRY(ring_create(&conveyor->depot, &conveyor->ring));
    TRY(queue_open(&conveyor->in, device));
    return queue_open(&conveyor->out, device);
}

static Status add_haul(Haul **line, int *count, Haul **haul) {
    while (*line) line = &(*line)->next;
    TRY(ALLOCATE(*line, 1));
    *haul = *line;
    ++*count;
    return MOTE_OK;
}

static void drop_haul(Conveyor *conveyor, Haul **line, int *count) {
    Haul *haul = *line;
    *line = haul->next;
    --*count;
    parcel_clear(&haul->parcel);
    cargo_destroy(&conveyor->depot, haul->cargo);
    event_release(&haul->done);
    free(haul);
}

void conveyor_release(Conveyor *conveyor) {
    if (conveyor->in.device) queue_wait(&conveyor->in);
    if (conveyor->out.device) queue_wait(&conveyor->out);
    while (conveyor->coming) drop_haul(conveyor, &conveyor->coming, &conveyor->coming_count);
    while (conveyor->going) drop_haul(conveyor, &conveyor->going, &conveyor->going_count);
    while (conveyor->kept) drop_haul(conveyor, &conveyor->kept, &conveyor->kept_count);
    while (conveyor->waiting.first) cargo_destroy(&conveyor->depot, cargo_line_take(&conveyor->waiting));
    while (conveyor->notes.first) cargo_destroy(&conveyor->depot, cargo_line_take(&conveyor->notes));
    ring_destroy(conveyor->ring);
    queue_close(&conveyor->in);
    queue_close(&conveyor->out);
    depot_release(&conveyor->depot);
    *conveyor = (Conveyor){0};
}

static Status shelve(Conveyor *conveyor, Cargo *cargo) {
    if (conveyor->is_first && cargo->kind == CARGO_NOTES) {
        cargo_line_add(&conveyor->notes, cargo);
        return MOTE_OK;
    }
    cargo_line_add(&conveyor->waiting, cargo);
    return conveyor->is_first ? cargo_move_to_files(&conveyor->depot, cargo) : MOTE_OK;
}

static Status end_downloads(Conveyor *conveyor, bool *has_moved) {
    while (conveyor->going && event_has_passed(&conveyor->going->done)) {
        Cargo *cargo = conveyor->going->cargo;
        const bool stays = conveyor->going->stays;
        conveyor->going->cargo = NULL;
        drop_haul(conveyor, &conveyor->going, &conveyor->going_count);
        *has_moved = true;
        TRY(stays ? shelve(conveyor, cargo) : ring_send(conveyor->ring, cargo));
    }
    const int backlog = ring_backlog(conveyor->ring);
    *has_moved |= backlog < conveyor->backlog;
    conveyor->backlog = backlog;
    return MOTE_OK;
}

// The first rank takes all that comes, or the ring could lock. The others hold up the rank before them.
static Status receive(Conveyor *conveyor, bool *has_moved) {
    while (conveyor->is_first || conveyor->waiting.count < CONVEYOR_DEPTH) {
        Cargo *cargo = NULL;
        TRY(ring_receive(conveyor->ring, &cargo));
        if (!cargo) break;
        *has_moved = true;
        TRY(shelve(conveyor, cargo));
    }
    return MOTE_OK;
}

static Status begin_upload(Conveyor *conveyor) {
    Device *device = conveyor->depot.device;
    Haul *haul = NULL;
    TRY(add_haul(&conveyor->coming, &conveyor->coming_count, &haul));
    haul->cargo = cargo_line_take(&conveyor->waiting);
    if (conveyor->waiting.first) cargo_prefetch(&conveyor->depot, conveyor->waiting.first);
    TRY(cargo_move_to_memory(&conveyor->depot, haul->cargo));
    const Queue first = device->queue;
    device_take_turn(device, conveyor->in, NULL); // for the parcel's buffers
    const Status status = cargo_to_parcel(&conveyor->depot, &conveyor->in, haul->cargo, &haul->parcel);
    device_take_turn(device, first, NULL);
    TRY(status);
    return event_record(&haul->done, &conveyor->in);
}

Status conveyor_turn(Conveyor *conveyor, bool *has_moved) {
    TRY(end_downloads(conveyor, has_moved));
    TRY(receive(conveyor, has_moved));
    // The CPU copies at once, so it gains nothing by doing that early.
    const int depth = conveyor->in.stream ? CONVEYOR_DEPTH : 1;
    while (conveyor->coming_count < depth && conveyor->waiting.first &&
           conveyor->waiting.first->kind == CARGO_SLICE) {
        *has_moved = true;
        TRY(begin_upload(conveyor));
    }
    return MOTE_OK;
}

void conveyor_nap(void) {
    usleep(20);
}

static Parcel take_parcel(Conveyor *conveyor, Haul **line, int *count) {
    const Parcel parcel = (*line)->parcel;
    (*line)->parcel = (Parcel){0};
    drop_haul(conveyor, line, count);
    return parcel;
}

bool conveyor_take_slice(Conveyor *conveyor, Parcel *parcel) {
    if (!conveyor->coming || !event_has_passed(&conveyor->coming->done)) return false;
    *parcel = take_parcel(conveyor, &conveyor->coming, &conveyor->coming_count);
    return true;
}

void conveyor_take_kept_slice(Conveyor *conveyor, Parcel *parcel) {
    *parcel = take_parcel(conveyor, &conveyor->kept, &conveyor->kept_count);
}

Status conveyor_keep_slice(Conveyor *conveyor, Parcel *parcel) {
    Haul *haul = NULL;
    TRY(add_haul(&conveyor->kept, &conveyor->kept_count, &haul));
    haul->parcel = *parcel;
    *parcel = (Parcel){0};
    return MOTE_OK;
}

Cargo *conveyor_take_message(Conveyor *conveyor) {
    const Cargo *next = conveyor->waiting.first;
    return !conveyor->coming && next && next->kind != CARGO_SLICE ? cargo_line_take(&conveyor->waiting)
                                                                  : NULL;
}

Status conveyor_send_slice(Conveyor *conveyor, Parcel *parcel, bool stays) {
    Haul *haul = NULL;
    TRY(add_haul(&conveyor->going, &conveyor->going_count, &haul));
    haul->parcel = *parcel;
    haul->stays = stays;
    *parcel = (Parcel){0};
    TRY(cargo_from_parcel(&conveyor->depot, &conveyor->out, &haul->parcel, &haul->cargo));
    return event_record(&haul->done, &conveyor->out);
}

Status conveyor_send_message(Conveyor *conveyor, Cargo *message) {
    Haul *haul = NULL;
    const Status status = add_haul(&conveyor->going, &conveyor->going_count, &haul);
    if (status == MOTE_OK)
        haul->cargo = message;
    else
        cargo_destroy(&conveyor->depot, message);
    return status;
}
