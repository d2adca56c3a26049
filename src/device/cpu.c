// The CPU back end: everything happens at once, on the calling thread and its OpenMP team.
#include "base/clock.h"
#include "device/backend.h"
#include "device/host_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Status cpu_open(Device *device, int node_place, int node_sharers) {
    (void)node_place;
    snprintf(device->name, sizeof device->name, "CPU (%s, %d thread%s)", target_name(device->target),
             device->threads, device->threads == 1 ? "" : "s");
    device->memory_capacity = host_memory_available() / (size_t)node_sharers;
    return MOTE_OK;
}

static void cpu_close(Device *device) {
    (void)device;
}

static void cpu_unpin(void *memory, size_t size) {
    (void)size;
    free(memory);
}

static Status cpu_copy(void *stream, void *to, const void *from, size_t size) {
    (void)stream;
    memcpy(to, from, size);
    return MOTE_OK;
}

static Status cpu_zero(void *stream, void *to, size_t size) {
    (void)stream;
    memset(to, 0, size);
    return MOTE_OK;
}

static Status cpu_wait(void *stream) {
    (void)stream;
    return MOTE_OK;
}

static Status cpu_record_event(void *stream, Event *event) {
    (void)stream;
    event->seconds = clock_seconds();
    return MOTE_OK;
}

static Status cpu_follow_event(void *stream, const Event *event) {
    (void)stream;
    (void)event;
    return MOTE_OK;
}

static bool cpu_has_passed(const Event *event) {
    (void)event;
    return true;
}

static Status cpu_time_events(const Event *start, const Event *end, double *seconds) {
    *seconds = end->seconds - start->seconds;
    return MOTE_OK;
}

static void cpu_release_event(Event *event) {
    (void)event;
}

const Backend cpu_backend = {
    .open = cpu_open,
    .close = cpu_close,
    .grow = host_memory_grow,
    .release = host_memory_release,
    .grows_in_place = true,
    .pin = malloc,
    .unpin = cpu_unpin,
    .copy = cpu_copy,
    .zero = cpu_zero,
    .wait = cpu_wait,
    .record_event = cpu_record_event,
    .follow_event = cpu_follow_event,
    .has_passed = cpu_has_passed,
    .time_events = cpu_time_events,
    .release_event = cpu_release_event,
};
