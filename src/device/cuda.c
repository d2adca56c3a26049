// The CUDA back end. The runtime is linked statically and loads the driver only if there is one.
#include "device/backend.h"
#include "device/host_memory.h"
#include "device/kernel.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

static int chosen_gpu; // for threads other than the one that opened it

static Status check(cudaError_t error, const char *action) {
    if (error == cudaSuccess) return MOTE_OK;
    if (error == cudaErrorNoKernelImageForDevice)
        return FAILED(
            "this build has no code for this GPU: build on this machine, or set CMAKE_CUDA_ARCHITECTURES");
    return FAILED("the GPU failed in %s: %s", action, cudaGetErrorString(error));
}

Status cuda_check_launch(const char *kernel) {
    return check(cudaGetLastError(), kernel);
}

int cuda_device_count(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static Status cuda_open_stream(void **stream) {
    return check(cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking), "start-up");
}

static void cuda_close_stream(void *stream) {
    cudaStreamDestroy(stream);
}

static Status cuda_open(Device *device, int node_place, int node_sharers) {
    const int count = (int)max_int(cuda_device_count(), 1), index = node_place % count;
    struct cudaDeviceProp properties;
    TRY(check(cudaSetDevice(chosen_gpu = index), "start-up"));
    TRY(check(cudaGetDeviceProperties(&properties, index), "start-up"));
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    device->multiprocessors = properties.multiProcessorCount;
    device->shared_memory = properties.sharedMemPerBlockOptin;
    // A launcher may show each rank only its own GPU, so who else uses this one is not known here.
    (void)node_sharers;
    size_t total = 0;
    TRY(check(cudaMemGetInfo(&device->memory_capacity, &total), "start-up"));
    TRY(cuda_open_stream(&device->queue.stream));
    return cuda_open_stream(&device->side_queue.stream);
}

static void cuda_close(Device *device) {
    cuda_close_stream(device->queue.stream);
    cuda_close_stream(device->side_queue.stream);
}

static void *cuda_grow(void *old, size_t old_size, size_t size) {
    void *memory = NULL;
    cudaDeviceSynchronize(); // also frees what was released in a queue's order
    if (cudaMalloc(&memory, size) != cudaSuccess) {
        cudaGetLastError();
        return NULL;
    }
    // A failure of these is a fault of earlier work, which the next launch or wait reports.
    if (old) cudaMemcpy(memory, old, old_size, cudaMemcpyDeviceToDevice);
    cudaMemset((char *)memory + old_size, 0, size - old_size);
    cudaDeviceSynchronize();
    cudaFree(old);
    return memory;
}

static void cuda_release(void *memory, size_t size) {
    (void)size;
    cudaFree(memory);
}

static void *cuda_take_in_order(void *stream, size_t size) {
    void *memory = NULL;
    if (cudaMallocAsync(&memory, size, stream) == cudaSuccess) return memory;
    cudaGetLastError();
    cudaDeviceSynchronize(); // what other queues have freed is not free until they get that far
    if (cudaMallocAsync(&memory, size, stream) == cudaSuccess) return memory;
    cudaGetLastError();
    return NULL;
}

static void *cuda_grow_in_order(void *stream, void *old, size_t old_size, size_t size) {
    void *memory = cuda_take_in_order(stream, size);
    if (!memory) return NULL;
    cudaMemsetAsync((char *)memory + old_size, 0, size - old_size, stream);
    if (!old) return memory;
    cudaMemcpyAsync(memory, old, old_size, cudaMemcpyDeviceToDevice, stream);
    cudaFreeAsync(old, stream);
    return memory;
}

static void cuda_release_in_order(void *stream, void *memory) {
    cudaFreeAsync(memory, stream);
}

// Otherwise the pool hands its free memory back to the driver at every wait.
static Status cuda_keep_pool(bool keeps) {
    int index = 0;
    cudaMemPool_t pool;
    uint64_t kept = keeps ? UINT64_MAX : 0;
    TRY(check(cudaGetDevice(&index), "start-up"));
    TRY(check(cudaDeviceGetDefaultMemPool(&pool, index), "start-up"));
    TRY(check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "start-up"));
    return check(cudaDeviceSynchronize(), "a kernel");
}

// Huge pages are pinned several times as fast as the driver's own small ones.

static void *cuda_pin(size_t size) {
    void *memory = NULL;
    if (size < HUGE_PAGE) return cudaMallocHost(&memory, size) == cudaSuccess ? memory : NULL;
    memory = host_memory_grow(NULL, 0, size);
    if (!memory) return NULL;
#pragma omp parallel for num_threads(4)
    for (size_t at = 0; at < size; at += HUGE_PAGE) ((char *)memory)[at] = 0;
    if (cudaHostRegister(memory, size, cudaHostRegisterDefault) == cudaSuccess) return memory;
    cudaGetLastError();
    host_memory_release(memory, size);
    return NULL;
}

static void cuda_unpin(void *memory, size_t size) {
    if (size < HUGE_PAGE) {
        cudaFreeHost(memory);
        return;
    }
    cudaHostUnregister(memory);
    host_memory_release(memory, size);
}

static Status cuda_copy(void *stream, void *to, const void *from, size_t size) {
    return check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream), "a copy");
}

static Status cuda_zero(void *stream, void *to, size_t size) {
    return check(cudaMemsetAsync(to, 0, size, stream), "a fill");
}

static Status cuda_wait(void *stream) {
    return check(cudaStreamSynchronize(stream), "a kernel");
}

static Status cuda_record_event(void *stream, Event *event) {
    if (!event->handle) TRY(check(cudaEventCreate((cudaEvent_t *)&event->handle), "an event"));
    return check(cudaEventRecord(event->handle, stream), "an event");
}

static Status cuda_follow_event(void *stream, const Event *event) {
    return check(cudaStreamWaitEvent(stream, event->handle, 0), "an event");
}

static Status cuda_wait_event(const Event *event) {
    TRY(check(cudaSetDevice(chosen_gpu), "an event"));
    return check(cudaEventSynchronize(event->handle), "a kernel");
}

static bool cuda_has_passed(const Event *event) {
    return cudaEventQuery(event->handle) != cudaErrorNotReady;
}

static Status cuda_time_events(const Event *start, const Event *end, double *seconds) {
    float milliseconds = 0;
    TRY(check(cudaEventElapsedTime(&milliseconds, start->handle, end->handle), "an event"));
    *seconds = 1e-3 * milliseconds;
    return MOTE_OK;
}

static void cuda_release_event(Event *event) {
    if (event->handle) cudaEventDestroy(event->handle);
}

const Backend cuda_backend = {
    .open = cuda_open,
    .close = cuda_close,
    .grow = cuda_grow,
    .release = cuda_release,
    .grows_in_place = false,
    .grow_in_order = cuda_grow_in_order,
    .take_in_order = cuda_take_in_order,
    .release_in_order = cuda_release_in_order,
    .keep_pool = cuda_keep_pool,
    .open_stream = cuda_open_stream,
    .close_stream = cuda_close_stream,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
    .copy = cuda_copy,
    .zero = cuda_zero,
    .wait = cuda_wait,
    .record_event = cuda_record_event,
    .follow_event = cuda_follow_event,
    .wait_event = cuda_wait_event,
    .has_passed = cuda_has_passed,
    .time_events = cuda_time_events,
    .release_event = cuda_release_event,
};
