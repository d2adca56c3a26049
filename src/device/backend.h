// What a kind of device provides. Private to device/.
#pragma once

#include "device/device.h"

struct Backend {
    // Sets the name, the memory capacity and the queues' streams.
    Status (*open)(Device *device, int node_place, int node_sharers);
    void (*close)(Device *device);
    // Returns the grown memory, zero after its first `old_size` bytes, or NULL with `old` intact.
    void *(*grow)(void *old, size_t old_size, size_t size);
    void (*release)(void *memory, size_t size);
    bool grows_in_place;
    // The same two in a stream's order, from a pool. NULL where they would be no faster.
    void *(*grow_in_order)(void *stream, void *old, size_t old_size, size_t size);
    void *(*take_in_order)(void *stream, size_t size); // not zeroed
    void (*release_in_order)(void *stream, void *memory);
    Status (*keep_pool)(bool keeps);
    Status (*open_stream)(void **stream);
    void (*close_stream)(void *stream);
    void *(*pin)(size_t size);
    void (*unpin)(void *memory, size_t size);
    // Either side may be host memory.
    Status (*copy)(void *stream, void *to, const void *from, size_t size);
    Status (*zero)(void *stream, void *to, size_t size);
    Status (*wait)(void *stream);
    Status (*record_event)(void *stream, Event *event);
    Status (*follow_event)(void *stream, const Event *event);
    Status (*wait_event)(const Event *event); // NULL without streams
    bool (*has_passed)(const Event *event);
    Status (*time_events)(const Event *start, const Event *end, double *seconds);
    void (*release_event)(Event *event);
};

extern const Backend cpu_backend, cuda_backend;
int cuda_device_count(void);
