#include "schedule/stream_plan.h"

#include "base/memory.h"
#include "device/host_memory.h"
#include "domain/ranks.h"
#include "schedule/wave.h"

#include <math.h>
#include <sys/statvfs.h>

// More steps in a sweep than this gain nothing, as the copies are then hidden or negligible.
enum { ENOUGH_WORKERS = 24 };
enum { PAGE = 4 << 10 }; // of the system
// A slice with this many particles keeps the device busy between its exchanges.
static const double ample_particles[] = {2e5, 8e6}; // CPU, GPU

double stream_store_size(StreamOptions options) {
    if (!options.folder) return (double)host_memory_available();
    struct statvfs disk; // a folder that is not there yet is not judged
    return statvfs(options.folder, &disk) == 0 ? fmax(1, (double)disk.f_bavail * (double)disk.f_frsize)
                                               : 0x1p60;
}

int stream_choose_axis(const Block *block) {
    const Box tiles = block_tiles(block, block->domain);
    int best = 0;
    for (int axis = 1; axis < 3; axis++) {
        // A seam holds as many slices as the wave itself.
        const int64_t room = (int64_t)tiles.hi[axis] * (block->periodic[axis] ? 1 : 2);
        if (tiles.hi[best] == 1 ||
            (tiles.hi[axis] > 1 && room >= (int64_t)tiles.hi[best] * (block->periodic[best] ? 1 : 2)))
            best = axis;
    }
    return best;
}

int phases_lag(const PhaseList *list) {
    int lag = 0;
    for (int i = 0; i < list->count; i++) {
        bool sends = false;
        for (int k = 0; k < PHASE_MAX_EXCHANGES; k++) sends |= list->phases[i].then[k].send != NULL;
        lag += sends;
    }
    return lag;
}

const Phase *phases_find_global(const PhaseList *list) {
    for (int i = 0; i < list->count; i++)
        for (int k = 0; k < PHASE_MAX_EXCHANGES; k++)
            if (list->phases[i].then[k].kind == EXCHANGE_GLOBAL) return &list->phases[i];
    return NULL;
}

static StreamPlan plan_with(const StreamNeeds *needs, const Device *device, int thickness, int workers) {
    StreamPlan plan = {needs->axis, (int)divide_up(needs->layers, thickness), needs->is_periodic,
                       rank_count(), .workers = workers};
    const bool is_gpu = device->target == TARGET_CUDA;
    const double lag = ceil(needs->lag_of_step * workers) + needs->lag_of_visit;
    const double parcel = needs->parcel_slice_bytes + thickness * needs->parcel_layer_bytes;
    plan.window = (int)fmin((plan.is_periodic ? 2 : 1) * lag + 1 + is_gpu * WAVE_SPARE_SLICES, plan.slices);
    if (plan.is_periodic && plan.ring == 1) plan.kept = (int)min_int(plan.window, plan.slices / 2);
    plan.device_memory = plan.window * (needs->slice_bytes + thickness * needs->layer_bytes) +
                         (is_gpu ? 2 * CONVEYOR_DEPTH + 2 : 3) * parcel;
    plan.stored_bytes = plan.slices * needs->parcel_slice_bytes + needs->total_bytes;
    return plan;
}

// Otherwise ranks would stand idle, waiting for slices that are in the others' windows.
static bool fills_ring(const StreamPlan *plan) {
    return (int64_t)plan->window * plan->ring < plan->slices;
}

static bool is_good(const StreamPlan *plan, double memory) {
    return plan->device_memory <= memory && fills_ring(plan);
}

static int most_workers(const StreamNeeds *needs, const Device *device, double memory, int limit) {
    int workers = 1;
    for (; workers < limit; workers++) {
        const StreamPlan plan = plan_with(needs, device, 1, workers + 1);
        if (!is_good(&plan, memory)) break;
    }
    return workers;
}

// The CPU's memory is the host's, which streaming is meant to spare.
static double memory_to_use(const StreamNeeds *needs, const Device *device) {
    const double memory = 0.94 * (double)device->memory_capacity;
    if (device->target == TARGET_CUDA || device->memory_is_limited) return memory;
    return fmin(memory, needs->total_bytes / 8);
}

static int best_thickness(const StreamNeeds *needs, const Device *device, double memory, int workers) {
    const double ample = ample_particles[device->target == TARGET_CUDA];
    int thickness = 1;
    for (; thickness * needs->particles_in_layer < ample || thickness < 16 * needs->cost_of_thinness;
         thickness++) {
        const StreamPlan thicker = plan_with(needs, device, thickness + 1, workers);
        if (!is_good(&thicker, memory)) break;
    }
    return thickness;
}

// Memory buys either thicker slices or more steps in a visit.
static double step_cost(const StreamNeeds *needs, const Device *device, int thickness, int workers) {
    const double launches =
        ample_particles[device->target == TARGET_CUDA] / 16 / fmax(needs->particles_in_layer, 1);
    double visits = 1.0 / workers, saved = 0;
    if (needs->period > 0 && rank_count() == 1) {
        const double period = (double)needs->period;
        visits = workers >= period ? 1 / (floor(workers / period) * period) : ceil(period / workers) / period;
        saved = fmin(visits, 1 / period) * needs->cost_of_period;
    }
    return 1 + (needs->cost_of_thinness + launches) / thickness + visits * needs->cost_of_visit - saved;
}

static Status check_memory(const StreamNeeds *needs, const Device *device, const StreamPlan *plan) {
    const double capacity = (double)device->memory_capacity;
    if (plan->device_memory <= capacity) return MOTE_OK;
    const StreamPlan least = plan_with(needs, device, 1, 1);
    if (least.device_memory <= capacity)
        return BAD_INPUT(needs->origin,
                         "--stream-workers %d needs about %s of memory, but %s has %s: use at most %d",
                         plan->workers, size_text(plan->device_memory).text, device->name,
                         size_text(capacity).text, most_workers(needs, device, capacity, plan->workers));
    return BAD_INPUT(needs->origin,
                     "streaming needs about %s of memory for a window of %d slices along %c, but %s has %s: "
                     "allow that much, or make the box longer and thinner",
                     size_text(least.device_memory).text, least.window, "xyz"[needs->axis], device -> name,
                     size_text(capacity).text);
}

static Status choose(const StreamNeeds *needs, StreamOptions options, const Device *device,
                     StreamPlan *plan) {
    const double memory = memory_to_use(needs, device);
    const int workers = options.workers ? most_workers(needs, device, INFINITY, options.workers)
                                        : most_workers(needs, device, memory, ENOUGH_WORKERS);
    *plan = plan_with(needs, device, 1, workers);
    TRY(check_memory(needs, device, plan));
    if (workers < options.workers || !fills_ring(plan))
        message_warn(
            needs->origin,
            "%d slices along %c are too few for %d rank%s with %d worker%s each, so %s; that takes a box "
            "about %.2g times as long",
            plan->slices, "xyz"[needs->axis], plan -> ring, plan -> ring > 1 ? "s" : "",
            (int)max_int(options.workers, 1), options.workers > 1 ? "s" : "",
            fills_ring(plan) ? "fewer workers are used" : "streaming saves little memory or time",
            ((needs->is_periodic ? 2 : 1) *
                 (needs->lag_of_step * (double)max_int(options.workers, 1) + needs->lag_of_visit) +
             2 + WAVE_SPARE_SLICES) *
                plan->ring / plan->slices);
    double least_cost = INFINITY;
    for (int tried = options.workers ? workers : 1; tried <= workers; tried++) {
        const int thickness = best_thickness(needs, device, memory, tried);
        const double cost = step_cost(needs, device, thickness, tried);
        if (cost < least_cost) *plan = plan_with(needs, device, thickness, tried);
        least_cost = fmin(least_cost, cost);
    }

    if (0.75 * plan->stored_bytes > needs->store_size) // columns that do not vary take no room
        return BAD_INPUT(needs->origin, "the slices need about %s, but %s has %s free%s",
                         size_text(plan->stored_bytes).text, options.folder ? options.folder : "host memory",
                         size_text(needs->store_size).text,
                         options.folder ? "" : ": use --stream-store FOLDER");
    // A slice leaves half a page unused in host memory, and takes a file for each page.
    const double page = plan->stored_bytes / plan->slices / (options.folder ? 2 : 48);
    const size_t unit = page >= HUGE_PAGE ? HUGE_PAGE : PAGE;
    plan->page_size = (size_t)fmin(fmax(page, PAGE), 64 << 20) / unit * unit;
    return MOTE_OK;
}

Status stream_plan(const StreamNeeds *needs, StreamOptions options, const Device *device, StreamPlan *plan) {
    TRY(ranks_agree(rank_index() == 0 ? choose(needs, options, device, plan) : MOTE_OK));
    ranks_broadcast(plan, sizeof *plan);
    return MOTE_OK;
}

void stream_plan_report(const StreamPlan *plan, StreamOptions options) {
    message_send(
        MOTE_MESSAGE_OUTPUT,
        "Streaming %d slices along %c through %d rank%s with %d worker%s each: at most %d slices (%s) "
        "on a device, and at most %s in %s",
        plan->slices, "xyz"[plan->axis], plan -> ring, plan -> ring > 1 ? "s" : "", plan->workers,
        plan->workers > 1 ? "s" : "", plan->window, size_text(plan->device_memory).text,
        size_text(plan->stored_bytes).text, options.folder ? options.folder : "host memory");
}
