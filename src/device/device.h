// A device with its buffers, queues and events. Work on one queue runs in order, and perhaps after the call
// has returned; the CPU does it at once.
#pragma once

#include "base/status.h"

EXTERN_C_BEGIN

// What a kernel variant is compiled for.
typedef enum { TARGET_PORTABLE, TARGET_AVX2, TARGET_AVX512, TARGET_CUDA, TARGET_COUNT } Target;

typedef struct {
    MoteDeviceKind kind;
    MotePrecision precision;
    int threads;                 // 0: OpenMP's default
    const char *instruction_set; // "portable", "avx2" or "avx512"; NULL: the best that the processor has
    // Of the processes on this machine, which one this is and how many there are; 0 counts as 1. They take
    // the GPUs in turn, and share the cores and the memory.
    int node_place, node_sharers;
    size_t memory_limit; // 0: all that is free
    bool will_be_shared; // see device/sharing.h
} DeviceOptions;

typedef struct Backend Backend;
typedef struct Device Device;
typedef struct Waiter Waiter;

typedef struct {
    Device *device;
    void *stream;
} Queue;

// Host memory that the device copies to and from while it computes. A zeroed one is a valid empty one.
typedef struct {
    void *data;
    size_t size;
    const Backend *backend;
} PinnedBuffer;

// Read-only outside device/.
struct Device {
    const Backend *backend;
    Target target;
    MotePrecision precision;
    int threads;
    int multiprocessors;  // a GPU's
    size_t shared_memory; // the most that a block of a GPU can have
    char name[256];
    size_t memory_capacity; // what was free when it was opened, or the limit
    bool memory_is_limited;
    size_t memory_used, memory_peak;

    Queue queue, side_queue; // the second is for copies that overlap the work of the first
    int64_t work_count;      // kernels, copies and fills so far
    PinnedBuffer landing;    // of short downloads
    // See device/sharing.h.
    bool shares_queue, orders_buffers;
    Waiter *waiter;
};

Status device_open(DeviceOptions options, Device **device);
void device_close(Device *device);
// The GPUs that this build can use here.
int device_gpu_count(void);
const char *target_name(Target target);
// Whether this build has the target and this machine can run it.
bool target_available(Target target);

static inline size_t device_real_size(const Device *device) {
    return device->precision == MOTE_SINGLE ? sizeof(float) : sizeof(double);
}

// Device memory. A zeroed Buffer is a valid empty one.
typedef struct {
    void *data;
    size_t size;
    Device *device;
} Buffer;

// Grows the buffer to at least `size` bytes, keeping what it holds; the new bytes are zero. `data` may move,
// so this waits for the device. `purpose` names the buffer if memory runs out.
Status buffer_reserve(Buffer *buffer, Device *device, size_t size, const char *purpose);
void buffer_release(Buffer *buffer);

// Grows a PinnedBuffer to at least `size` bytes. What it held is lost.
Status pinned_reserve(PinnedBuffer *buffer, Device *device, size_t size);
// Of exactly that size, for a buffer that is empty.
Status pinned_create(PinnedBuffer *buffer, Device *device, size_t size);
void pinned_release(PinnedBuffer *buffer);

// `host` may be reused as soon as this returns.
Status queue_upload(Queue *queue, void *to, const void *host, size_t size);
// Waits for the queue's earlier work, and for the copy.
Status queue_download(Queue *queue, void *host, const void *from, size_t size);
Status queue_copy(Queue *queue, void *to, const void *from, size_t size);
Status queue_zero(Queue *queue, void *to, size_t size);
Status queue_wait(Queue *queue);

// A point in a queue's work. A zeroed Event is a valid unused one.
typedef struct {
    const Backend *backend;
    void *handle;
    double seconds;
} Event;

Status event_record(Event *event, Queue *queue);
// The queue's later work waits for the event; the host does not.
Status queue_follow(Queue *queue, const Event *event);
// Whether the work before the event is done; a failure counts as that, and the queue's next wait reports it.
bool event_has_passed(const Event *event);
// Any thread may call it.
Status event_wait(const Event *event);
// Both must have passed.
Status event_seconds_between(const Event *start, const Event *end, double *seconds);
void event_release(Event *event);

EXTERN_C_END
