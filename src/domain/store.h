// Numbered blobs that wait outside the device: in host memory, or in scratch files with checksums.
#pragma once

#include "base/status.h"

// A zeroed Store is a valid empty one in host memory.
typedef struct {
    const char *folder; // borrowed. If it is set before the first blob, the blobs are files under it
    int threads;        // that may copy a blob, if more than one
    char *own_folder;
    struct Blob *blobs;
    int64_t count, first_free; // places in `blobs`
} Store;

// Copies the bytes, and gives them a number that is not in use.
Status store_put(Store *store, const void *data, size_t size, int64_t *number);
size_t store_size(const Store *store, int64_t number);
// Copies the whole blob out, and keeps it. Fails if its file was damaged.
Status store_get(const Store *store, int64_t number, void *data);
// Lets the system read the blob's file in the background.
void store_prefetch(const Store *store, int64_t number);
void store_drop(Store *store, int64_t number);
// Also removes its files. The store is then empty, and keeps its `folder`.
void store_release(Store *store);
