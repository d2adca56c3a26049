#include "schedule/wave.h"

#include "base/clock.h"
#include "base/memory.h"
#include "device/sharing.h"
#include "schedule/fiber.h"
#include "schedule/trace.h"

#include <inttypes.h>

typedef enum { SLOT_NEW, SLOT_AWAITS_MAIL, SLOT_AWAITS_DEVICE, SLOT_AWAITS_PACKING, SLOT_DONE } SlotState;

enum { MOST_PACKING = 2 };

// A slice on the device. Slots are used again.
typedef struct Slot {
    Visit visit; // first, for visit_overlap
    struct Slot *next;
    struct Front *front;
    Fiber *fiber;
    Party party;
    Waiter waiter;
    SlotState state;
    bool packs;
    const Event *awaited;
    Status status;
} Slot;

// The state of a sweep.
typedef struct Front {
    Wavefront *wave;
    const Sweep *sweep;
    Slot *slots; // the oldest first
    int held, taken, sent, packing;
    int next_to_send; // -1 until it is known
    int kept_before;  // by the last sweep
    int64_t particles_before, particles_after;
    Status status; // a failure ends each visit at its next pause
} Front;

static Slot *current;

static Status pause_slot(SlotState state) {
    Slot *slot = current;
    if (slot->front->status != MOTE_OK) return slot->front->status;
    slot->state = state;
    fiber_pause();
    return slot->front->status;
}

static Status await_mail(void) {
    if (!current->visit.overlaps) TRY(queue_wait(&current->front->wave->device->queue));
    return pause_slot(SLOT_AWAITS_MAIL);
}

static Status await_device(const Event *event) {
    current->awaited = event;
    return pause_slot(SLOT_AWAITS_DEVICE);
}

Status wave_create(Wavefront *wave, Conveyor *conveyor, const StreamPlan *plan) {
    *wave = (Wavefront){conveyor->depot.device, conveyor,   plan->slices,
                        plan->window,           plan->kept, .is_periodic = plan->is_periodic};
    for (int i = 0; i < WAVE_QUEUES; i++) TRY(queue_open(&wave->queues[i], wave->device));
    return post_create(&wave->post, wave->slices, await_mail);
}

void wave_release(Wavefront *wave) {
    for (Slot *slot = wave->spare_slots, *next; slot; slot = next) {
        next = slot->next;
        fiber_destroy(slot->fiber);
        waiter_release(&slot->waiter);
        free(slot);
    }
    post_release(&wave->post);
    for (int i = 0; i < WAVE_QUEUES; i++) queue_close(&wave->queues[i]);
    *wave = (Wavefront){0};
}

static void take_device(Slot *slot) {
    Wavefront *wave = slot->front->wave;
    device_take_turn(wave->device, wave->queues[slot->party.index % WAVE_QUEUES],
                     slot->visit.overlaps ? &slot->waiter : NULL);
}

Status visit_overlap(Visit *visit, bool overlaps) {
    Slot *slot = (Slot *)visit;
    if (overlaps && !visit->overlaps) TRY(queue_wait(&slot->front->wave->device->queue));
    visit->overlaps = overlaps;
    take_device(slot);
    return MOTE_OK;
}

Status visit_begin_packing(Visit *visit) {
    Slot *slot = (Slot *)visit;
    TRY(visit_overlap(visit, true));
    TRY(queue_wait(&slot->front->wave->device->queue));
    while (slot->front->packing == MOST_PACKING) TRY(pause_slot(SLOT_AWAITS_PACKING));
    slot->front->packing++;
    slot->packs = true;
    return MOTE_OK;
}

static void visit_slice(void *argument) {
    Slot *slot = argument;
    const Visitor *visitor = &slot->front->sweep->visitor;
    slot->status = visitor->visit(visitor->state, &slot->visit);
    if (slot->status == MOTE_OK) slot->status = visit_overlap(&slot->visit, true);
    if (slot->status == MOTE_OK) slot->status = queue_wait(&slot->front->wave->device->queue);
    slot->visit.parcel.step = slot->visit.last;
    slot->front->packing -= slot->packs;
    slot->state = SLOT_DONE;
}

static void give_turn(Slot *slot) {
    Front *front = slot->front;
    const Visitor *visitor = &front->sweep->visitor;
    const Queue first = front->wave->device->queue;
    Party *outer = party_enter(&slot->party);
    current = slot;
    take_device(slot);
    if (visitor->turn_to) visitor->turn_to(visitor->state, &slot->visit);
    fiber_resume(slot->fiber);
    if (visitor->turn_to) visitor->turn_to(visitor->state, NULL);
    device_take_turn(front->wave->device, first, NULL);
    party_enter(outer);
    if (slot->state == SLOT_DONE && front->status == MOTE_OK) front->status = slot->status;
}

static bool has_news(const Slot *slot) {
    return slot->front->wave->post.boxes[slot->party.index].has_news;
}

static bool is_busy(const Slot *slot) {
    return slot->state == SLOT_AWAITS_MAIL ? has_news(slot) : slot->state != SLOT_DONE;
}

static int busy_slots(const Front *front) {
    int count = 0;
    for (const Slot *slot = front->slots; slot; slot = slot->next) count += is_busy(slot);
    return count;
}

static Status give_turns(Front *front, bool *has_moved) {
    for (Slot *slot = front->slots; slot && front->status == MOTE_OK; slot = slot->next) {
        if (!is_busy(slot) || (slot->state == SLOT_AWAITS_DEVICE && !event_has_passed(slot->awaited)))
            continue;
        if (slot->state == SLOT_AWAITS_PACKING && front->packing == MOST_PACKING) continue;
        *has_moved = true;
        give_turn(slot);
    }
    return front->status;
}

// A GPU's pool loses about a tenth of its memory between buffers, and a spare slice is not worth a failure.
static bool has_memory_to_spare(const Front *front) {
    const Device *device = front->wave->device;
    const double used = (double)device->memory_used;
    return used + used / (double)max_int(front->held, 8) <= 0.88 * (double)device->memory_capacity;
}

static bool has_room(const Front *front) {
    const Wavefront *wave = front->wave;
    const int busy = busy_slots(front), leaving = wave->conveyor->going_count + wave->conveyor->backlog;
    if (front->taken == wave->slices) return false;
    if (busy == 0 && leaving <= CONVEYOR_DEPTH) return true;
    const bool is_gpu = wave->queues[0].stream;
    return is_gpu && busy <= 2 * WAVE_SPARE_SLICES && front->held + leaving < wave->window + CONVEYOR_DEPTH &&
           front->held < wave->window && has_memory_to_spare(front);
}

static Status make_spare_slot(Wavefront *wave) {
    if (wave->spare_slots) return MOTE_OK;
    TRY(ALLOCATE(wave->spare_slots, 1));
    wave->spare_slots->waiter.pause = await_device;
    return fiber_create(&wave->spare_slots->fiber);
}

static Status take_in(Front *front, bool *has_moved) {
    Wavefront *wave = front->wave;
    const Sweep *sweep = front->sweep;
    if (!has_room(front)) return MOTE_OK;
    TRY(make_spare_slot(wave));
    Parcel parcel = {.slice = front->taken, .step = sweep->first};
    if (front->taken < front->kept_before)
        conveyor_take_kept_slice(wave->conveyor, &parcel);
    else if (!sweep->creates && !conveyor_take_slice(wave->conveyor, &parcel))
        return MOTE_OK;

    Slot *slot = wave->spare_slots, **end = &front->slots;
    wave->spare_slots = slot->next;
    *slot = (Slot){.visit = {parcel, sweep->first, sweep->last, .mark = &slot->party.mark, .overlaps = true},
                   .front = front,
                   .fiber = slot->fiber,
                   .party = {parcel.slice, wave->slices, .post = &wave->post},
                   .waiter = slot->waiter};
    fiber_assign(slot->fiber, visit_slice, slot);
    while (*end) end = &(*end)->next;
    *end = slot;
    front->taken++;
    front->particles_before += parcel.particles;
    wave->widest = (int)max_int(wave->widest, ++front->held);
    *has_moved = true;
    if (parcel.step == sweep->first) return MOTE_OK;
    return FAILED("slice %d is at step %" PRId64 ", not %" PRId64, parcel.slice, parcel.step, sweep->first);
}

static void free_slot(Front *front, Slot **link) {
    Slot *slot = *link;
    *link = slot->next;
    parcel_clear(&slot->visit.parcel);
    slot->next = front->wave->spare_slots;
    front->wave->spare_slots = slot;
    front->held--;
}

// The first sweep keeps none, so that the store has pinned spare pages by the time that parcels grow.
static Status pass_on(const Front *front, Parcel *parcel) {
    const Wavefront *wave = front->wave;
    const bool is_kept = !front->sweep->creates && front->sent > wave->slices - wave->kept;
    return is_kept ? conveyor_keep_slice(wave->conveyor, parcel)
                   : conveyor_send_slice(wave->conveyor, parcel, front->sweep->stays);
}

// Slices leave in their order round the axis, from the first that is done, or the next sweep would need them
// all at once.
static Status send_off(Front *front, bool *has_moved) {
    for (Slot **link = &front->slots; *link;) {
        Slot *slot = *link;
        if (slot->state != SLOT_DONE ||
            (front->next_to_send >= 0 && slot->party.index != front->next_to_send)) {
            link = &slot->next;
            continue;
        }
        front->next_to_send = (slot->party.index + 1) % front->wave->slices;
        front->particles_after += slot->visit.parcel.particles;
        front->sent++;
        *has_moved = true;
        TRY(pass_on(front, &slot->visit.parcel));
        free_slot(front, link);
        link = &front->slots;
    }
    return MOTE_OK;
}

static Status advance_front(Front *front) {
    Wavefront *wave = front->wave;
    while (front->sent < wave->slices) {
        bool has_moved = false;
        TRY(conveyor_turn(wave->conveyor, &has_moved));
        TRY(take_in(front, &has_moved));
        TRY(give_turns(front, &has_moved));
        TRY(send_off(front, &has_moved));
        if (has_moved) continue;
        if (front->taken == wave->slices && busy_slots(front) == 0)
            return FAILED("the slices wait for messages that none of them sends; run without --stream");
        conveyor_nap();
    }
    return MOTE_OK;
}

static Status check_particles(const Front *front) {
    const Sweep *sweep = front->sweep;
    if (!post_is_empty(&front->wave->post))
        return FAILED("a message between slices was left unread by step %" PRId64, sweep->last);
    if (sweep->creates || !sweep->visitor.keeps_particles ||
        front->particles_after == front->particles_before)
        return MOTE_OK;
    return FAILED("there were %" PRId64 " particles at step %" PRId64 ", but %" PRId64 " at step %" PRId64,
                  front->particles_before, sweep->first, front->particles_after, sweep->last);
}

Status wave_sweep(Wavefront *wave, const Sweep *sweep) {
    const double start = clock_seconds();
    Front front = {wave, sweep, .next_to_send = wave->is_periodic ? -1 : 0,
                   .kept_before = wave->conveyor->kept_count};
    TRY(queue_wait(&wave->device->queue)); // the slices' queues do not follow it
    front.status = advance_front(&front);
    while (front.slots) {
        if (front.slots->state != SLOT_NEW && front.slots->state != SLOT_DONE) give_turn(front.slots);
        free_slot(&front, &front.slots);
    }
    TRY(front.status);
    trace_since("sweep", start);
    wave->particles = front.particles_after;
    return check_particles(&front);
}
