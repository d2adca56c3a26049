#include "device/device.h"

#include "base/memory.h"
#include "device/backend.h"
#include "device/copy_kernels.h"
#include "device/sharing.h"

#include <omp.h>
#include <string.h>
#include <unistd.h>

enum { LANDING_SIZE = 256 << 10 };

const char *target_name(Target target) {
    static const char *const names[TARGET_COUNT] = {"portable", "avx2", "avx512", "cuda"};
    return names[target];
}

int device_gpu_count(void) {
#ifdef MOTE_HAS_CUDA
    return cuda_device_count();
#else
    return 0;
#endif
}

bool target_available(Target target) {
#ifdef MOTE_HAS_AVX2
    if (target == TARGET_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2");
#endif
#ifdef MOTE_HAS_AVX512
    if (target == TARGET_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    return target == TARGET_PORTABLE || (target == TARGET_CUDA && device_gpu_count() > 0);
}

static Status choose_backend(DeviceOptions options, Device *device) {
#ifdef MOTE_HAS_CUDA
    if (options.kind != MOTE_DEVICE_CPU && device_gpu_count() > 0) {
        device->backend = &cuda_backend;
        device->target = TARGET_CUDA;
        return MOTE_OK;
    }
    if (options.kind == MOTE_DEVICE_GPU) return FAILED("no CUDA GPU with a working driver was found");
#else
    if (options.kind == MOTE_DEVICE_GPU)
        return FAILED("this build has no GPU code: nvcc was not found or not used");
#endif
    device->backend = &cpu_backend;
    for (int target = TARGET_AVX512; target >= TARGET_PORTABLE; target--) {
        if (options.instruction_set && strcmp(options.instruction_set, target_name(target)) != 0) continue;
        device->target = target;
        if (target_available(target)) return MOTE_OK;
    }
    return BAD_INPUT(origin_none(),
                     "the instruction set '%s' is not available in this build on this processor",
                     options.instruction_set);
}

// A launcher that binds no rank to cores would otherwise have each rank start a thread on every core.
static int default_threads(int sharers) {
    if (getenv("OMP_NUM_THREADS")) return omp_get_max_threads();
    return (int)max_int(1, min_int(omp_get_max_threads(), sysconf(_SC_NPROCESSORS_ONLN) / sharers));
}

Status device_open(DeviceOptions options, Device **device) {
    Device *opened = NULL;
    TRY(ALLOCATE(opened, 1));
    opened->precision = options.precision;
    int sharers = (int)max_int(options.node_sharers, 1);
    opened->threads = options.threads > 0 ? options.threads : default_threads(sharers);
    opened->queue.device = opened->side_queue.device = opened;
    // CUDA otherwise maps all queues to 8 lines, in each of which they wait for one another.
    if (options.will_be_shared) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    Status status = choose_backend(options, opened);
    if (status == MOTE_OK) status = opened->backend->open(opened, options.node_place, sharers);
    if (status != MOTE_OK) {
        free(opened);
        return status;
    }
    opened->memory_is_limited = options.memory_limit > 0;
    if (opened->memory_is_limited && options.memory_limit < opened->memory_capacity)
        opened->memory_capacity = options.memory_limit;
    *device = opened;
    return MOTE_OK;
}

void device_close(Device *device) {
    if (!device) return;
    pinned_release(&device->landing);
    device->backend->close(device);
    free(device);
}

static bool uses_pool(const Device *device) {
    return (device->shares_queue || device->orders_buffers) && device->backend->grow_in_order;
}

static void *grow(Device *device, const Buffer *buffer, size_t size, bool zeroes) {
    if (uses_pool(device) && !zeroes && !buffer->data)
        return device->backend->take_in_order(device->queue.stream, size);
    return uses_pool(device)
               ? device->backend->grow_in_order(device->queue.stream, buffer->data, buffer->size, size)
               : device->backend->grow(buffer->data, buffer->size, size);
}

static Status reserve(Buffer *buffer, Device *device, size_t size, bool zeroes, const char *purpose) {
    if (size <= buffer->size) return MOTE_OK;
    size_t taken = device->backend->grows_in_place ? size - buffer->size : size;
    // Linux grants more than it has and kills the process later, so ask only for what is there.
    bool fits = taken <= device->memory_capacity - device->memory_used;
    void *data = fits ? grow(device, buffer, size, zeroes) : NULL;
    if (!data)
        return FAILED("out of memory on %s: %s more is needed for %s, with %s of %s in use%s", device->name,
                      size_text((double)taken).text, purpose, size_text((double)device->memory_used).text,
                      size_text((double)device->memory_capacity).text,
                      device->shares_queue ? ": use fewer --stream-workers"
                                           : ": use more ranks, or --stream");
    if (device->memory_used + taken > device->memory_peak) device->memory_peak = device->memory_used + taken;
    device->memory_used += size - buffer->size;
    *buffer = (Buffer){data, size, device};
    return MOTE_OK;
}

Status buffer_reserve(Buffer *buffer, Device *device, size_t size, const char *purpose) {
    return reserve(buffer, device, size, true, purpose);
}

Status buffer_reserve_unset(Buffer *buffer, Device *device, size_t size, const char *purpose) {
    return reserve(buffer, device, size, false, purpose);
}

Status buffer_create_unset(Buffer *buffer, Device *device, size_t size, const char *purpose) {
    buffer_release(buffer);
    return buffer_reserve_unset(buffer, device, size, purpose);
}

void buffer_release_after(Buffer *buffer, Queue *queue) {
    if (!buffer->data) return;
    if (uses_pool(buffer->device))
        buffer->device->backend->release_in_order(queue->stream, buffer->data);
    else
        buffer->device->backend->release(buffer->data, buffer->size);
    buffer->device->memory_used -= buffer->size;

    *buffer = (Buffer){0};
}

void buffer_release(Buffer *buffer) {
    if (buffer->data) buffer_release_after(buffer, &buffer->device->queue);
}

Status pinned_reserve(PinnedBuffer *buffer, Device *device, size_t size) {
    if (size <= buffer->size) return MOTE_OK;
    pinned_release(buffer);
    return pinned_create(buffer, device,
                         size + size / 4); // pinning is too slow to repeat for a few bytes more
}

Status pinned_create(PinnedBuffer *buffer, Device *device, size_t size) {
    void *data = device->backend->pin(size);
    if (!data)
        return FAILED("out of host memory: %s more is needed for messages", size_text((double)size).text);
    *buffer = (PinnedBuffer){data, size, device->backend};
    return MOTE_OK;
}

void pinned_release(PinnedBuffer *buffer) {
    if (buffer->data) buffer->backend->unpin(buffer->data, buffer->size);
    *buffer = (PinnedBuffer){0};
}

Status queue_copy(Queue *queue, void *to, const void *from, size_t size) {
    queue->device->work_count++;
    return size ? queue->device->backend->copy(queue->stream, to, from, size) : MOTE_OK;
}

Status queue_upload(Queue *queue, void *to, const void *host, size_t size) {
    // CUDA stages pageable memory before it returns.
    return queue_copy(queue, to, host, size);
}

static bool has_waiter(const Queue *queue) {
    return queue == &queue->device->queue && queue->device->waiter;
}

// A kernel brings the bytes, as a copy would wait behind the large ones that other queues have asked for.
static Status download_through(PinnedBuffer *landing, Queue *queue, void *host, const void *from,
                               size_t size) {
    TRY(pinned_reserve(landing, queue->device, LANDING_SIZE));
    size_t done = 0;
    do {
        const size_t part = size - done < LANDING_SIZE ? size - done : LANDING_SIZE;
        TRY(copy_bytes(queue, (int64_t)part, &(CopyArgs){landing->data, (const char *)from + done}));
        TRY(queue_wait(queue));
        if (part > 0) memcpy((char *)host + done, landing->data, part);
        done += part;
    } while (done < size);
    return MOTE_OK;
}

Status queue_download(Queue *queue, void *host, const void *from, size_t size) {
    Device *device = queue->device;
    if (has_waiter(queue)) return download_through(&device->waiter->landing, queue, host, from, size);
    if (queue->stream && size <= LANDING_SIZE)
        return download_through(&device->landing, queue, host, from, size);
    TRY(queue_copy(queue, host, from, size));
    return queue_wait(queue);
}

Status queue_zero(Queue *queue, void *to, size_t size) {
    queue->device->work_count++;
    return size ? queue->device->backend->zero(queue->stream, to, size) : MOTE_OK;
}

Status queue_wait(Queue *queue) {
    if (has_waiter(queue)) return waiter_wait(queue->device->waiter, queue);

    return queue->device->backend->wait(queue->stream);
}

Status event_record(Event *event, Queue *queue) {
    event->backend = queue->device->backend;
    return event->backend->record_event(queue->stream, event);
}

Status queue_follow(Queue *queue, const Event *event) {
    return queue->device->backend->follow_event(queue->stream, event);
}

bool event_has_passed(const Event *event) {
    return !event->backend || event->backend->has_passed(event);
}

Status event_wait(const Event *event) {
    return event->backend && event->backend->wait_event ? event->backend->wait_event(event) : MOTE_OK;
}

Status event_seconds_between(const Event *start, const Event *end, double *seconds) {
    return end->backend->time_events(start, end, seconds);
}

void event_release(Event *event) {
    if (event->backend) event->backend->release_event(event);
    *event = (Event){0};
}
