#include "device/sums.h"

Status sums_create(Sums *sums, Device *device, int count, int maximum_count) {
    size_t size = (size_t)count * (sizeof(ExactSum) + sizeof(double)) +
                  (size_t)maximum_count * (sizeof(uint64_t) + sizeof(double));
    TRY(buffer_reserve(&sums->buffer, device, size, "sums"));
    sums->count = count;
    sums->maximum_count = maximum_count;
    if (size == 0) return MOTE_OK;
    sums->terms = sums->buffer.data;
    sums->maxima = (uint64_t *)(sums->terms + count);
    sums->totals = (double *)(sums->maxima + maximum_count);
    return queue_zero(&device->queue, sums->buffer.data, size);
}

void sums_release(Sums *sums) {
    buffer_release(&sums->buffer);
    *sums = (Sums){0};
}

Status sums_finish(Sums *sums, Queue *queue) {
    return sums_total(queue, sums->count + sums->maximum_count, sums);
}

Status sums_read(const Sums *sums, Queue *queue, double *totals) {
    size_t count = (size_t)sums->count + (size_t)sums->maximum_count;
    return queue_download(queue, totals, sums->totals, count * sizeof(double));
}
