// One sweep of a wavefront through all slices, on one rank.
//
// A slice is visited by the code that a rank runs in lockstep, on a fiber. When it needs a message that its
// neighbour has not sent yet it pauses, and when all have paused the next slice is taken in. So each slice
// lags the one after it by one exchange, and no step is computed twice. On a periodic axis the first slices
// wait at the seam for the last. Those round the seam end a sweep together. They stay on the device and begin
// the next sweep if the plan keeps them, and else it begins after them.
#pragma once

#include "domain/party.h"
#include "domain/post.h"
#include "schedule/conveyor.h"
#include "schedule/stream_plan.h"

typedef struct {
    Parcel parcel;       // what the slice kept; the visit replaces it with what it is to keep
    int64_t first, last; // the visit takes it from one step to the other
    Bookmark *mark;      // for the slice's sums and maxima
    // While this is set, as it is at first, other slices also run whenever the visit waits for the device.
    // While it is not, the visit may use buffers that all slices share, from one exchange to the next.
    bool overlaps;
    void *own; // the visitor's
} Visit;

typedef struct {
    Status (*visit)(void *state, Visit *visit);
    // May be NULL. Called before each turn of a visit, and with NULL after it.
    void (*turn_to)(void *state, Visit *visit);
    void *state;
    bool keeps_particles; // so a change of their number is an error
} Visitor;

typedef struct {
    Visitor visitor;
    int64_t first, last;
    bool creates; // there are no slices yet, and the parcels are empty
    bool stays;   // the slices are not passed to the next rank
} Sweep;

enum { WAVE_QUEUES = 28, WAVE_SPARE_SLICES = 3 };

// A zeroed Wavefront may be released.
typedef struct {
    Device *device;
    Conveyor *conveyor;
    int slices, window, kept; // as in the plan
    bool is_periodic;
    Post post;
    Queue queues[WAVE_QUEUES];
    struct Slot *spare_slots;
    int widest;        // the most slices that were on the device together
    int64_t particles; // after the last sweep
} Wavefront;

// It takes in up to the plan's window of slices to keep a GPU busy, and more only where none can go on.
Status wave_create(Wavefront *wave, Conveyor *conveyor, const StreamPlan *plan);
void wave_release(Wavefront *wave);
// The last slices may still be on the conveyor when it returns.
Status wave_sweep(Wavefront *wave, const Sweep *sweep);
// Sets `overlaps`, within the visit.
Status visit_overlap(Visit *visit, bool overlaps);
// Before the visit fills its parcel. A slice then takes room twice, so only a few may do it at once.
Status visit_begin_packing(Visit *visit);
