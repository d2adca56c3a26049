#include "device/sharing.h"

#include "device/backend.h"
#include "device/copy_kernels.h"

Status device_share(Device *device, bool is_shared) {
    device->shares_queue = is_shared;
    return device->backend->keep_pool ? device->backend->keep_pool(is_shared) : MOTE_OK;
}

void device_order_buffers(Device *device, bool orders) {
    device->orders_buffers = orders;
}

Status queue_copy_words(Queue *queue, void *to, const void *from, size_t size) {
    if (!queue->stream) return queue_copy(queue, to, from, size);
    return copy_words(queue, (int64_t)(size / sizeof(uint32_t)), &(CopyArgs){to, from});
}

Status queue_open(Queue *queue, Device *device) {
    *queue = (Queue){device, NULL};
    return device->backend->open_stream ? device->backend->open_stream(&queue->stream) : MOTE_OK;
}

void queue_close(Queue *queue) {
    if (queue->stream) queue->device->backend->close_stream(queue->stream);
    *queue = (Queue){0};
}

void device_take_turn(Device *device, Queue queue, Waiter *waiter) {
    device->queue = queue;
    device->waiter = queue.stream ? waiter : NULL;
}

void waiter_release(Waiter *waiter) {
    event_release(&waiter->event);
    pinned_release(&waiter->landing);
}

Status waiter_wait(Waiter *waiter, Queue *queue) {
    TRY(event_record(&waiter->event, queue));
    TRY(waiter->pause(&waiter->event));
    return event_wait(&waiter->event);
}
