// One device, shared by tasks that take turns on one host thread. Each has a queue of its own, which stands
// in as the device's first queue during its turn, so their kernels run side by side.
#pragma once

#include "device/device.h"

EXTERN_C_BEGIN

// While a device is shared, buffers come and go without a wait, in the order of its first queue.
// Beginning and ending both wait for all queues.
Status device_share(Device *device, bool is_shared);

// Has buffers come and go in that way on a device that is not shared, too.
void device_order_buffers(Device *device, bool orders);
// Frees a buffer whose last user is that queue.
void buffer_release_after(Buffer *buffer, Queue *queue);

// As buffer_reserve, but the new bytes may hold anything, which saves a pass while the device is shared.
Status buffer_reserve_unset(Buffer *buffer, Device *device, size_t size, const char *purpose);
// Replaces the buffer by such a one.
Status buffer_create_unset(Buffer *buffer, Device *device, size_t size, const char *purpose);

// Copies whole 32-bit words within the device, without waiting behind other queues' copies to or from the
// host.
Status queue_copy_words(Queue *queue, void *to, const void *from, size_t size);

Status queue_open(Queue *queue, Device *device);
// Takes a zeroed one too.
void queue_close(Queue *queue);

// Lets other tasks run while one waits for the device. It is zero at first, but for `pause`.
struct Waiter {
    // Returns once the event has passed.
    Status (*pause)(const Event *event);
    Event event;
    PinnedBuffer landing;
};

// Makes `queue` the device's first, whose waits then go through the waiter, unless that is NULL.
void device_take_turn(Device *device, Queue queue, Waiter *waiter);
void waiter_release(Waiter *waiter);

// Private to device/.
Status waiter_wait(Waiter *waiter, Queue *queue);

EXTERN_C_END
