// Copies of host data that kernels read.
#pragma once

#include "base/formula.h"
#include "device/device.h"

// Grows the buffer if need be, and fills its start.
static inline Status buffer_upload(Buffer *buffer, Device *device, const void *host, size_t size,
                                   const char *purpose) {
    TRY(buffer_reserve(buffer, device, size, purpose));
    return queue_upload(&device->queue, buffer->data, host, size);
}

// Gives the formula as kernels take it. It lives as long as `buffer`.
static inline Status formula_upload(Buffer *buffer, Device *device, Formula formula, Formula *on_device) {
    TRY(buffer_upload(buffer, device, formula.steps, (size_t)formula.length * sizeof(FormulaStep),
                      "a formula"));
    *on_device = formula;
    on_device->steps = (FormulaStep *)buffer->data;
    return MOTE_OK;
}
