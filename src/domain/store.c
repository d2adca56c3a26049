#include "domain/store.h"

#include "base/memory.h"
#include "device/host_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Blob {
    bool is_used;
    size_t size;
    void *data;        // in host memory
    uint64_t checksum; // of its file
} Blob;

typedef struct {
    char text[PATH_MAX];
} BlobPath;

static BlobPath blob_path(const Store *store, int64_t number) {
    BlobPath path;
    snprintf(path.text, sizeof path.text, "%s/%" PRId64, store->own_folder, number);
    return path;
}

// Several stores, ranks and runs may be given the same folder.
static Status make_own_folder(Store *store) {
    if (store->own_folder) return MOTE_OK;
    char *name = NULL;
    TRY(text_format(&name, "%s/mote-slices-XXXXXX", store->folder));
    if ((mkdir(store->folder, 0777) == 0 || errno == EEXIST) && mkdtemp(name)) {
        store->own_folder = name;
        return MOTE_OK;
    }
    Status status = FAILED("cannot keep slices in the folder %s: %s", store->folder, strerror(errno));
    free(name);
    return status;
}

static Status write_file(Store *store, int64_t number, const void *data, size_t size) {
    TRY(make_own_folder(store));
    const BlobPath path = blob_path(store, number);
    FILE *file = fopen(path.text, "wb");
    bool is_written = file && fwrite(data, 1, size, file) == size;
    if (file && fclose(file) != 0) is_written = false;
    if (is_written) return MOTE_OK;
    Status status = FAILED("cannot write the slice file %s: %s", path.text, strerror(errno));
    unlink(path.text);
    return status;
}

static Status find_free_place(Store *store) {
    while (store->first_free < store->count && store->blobs[store->first_free].is_used) store->first_free++;
    if (store->first_free < store->count) return MOTE_OK;
    const int64_t count = 2 * store->count + 16;
    TRY(RESIZE(store->blobs, (size_t)count));
    while (store->count < count) store->blobs[store->count++] = (Blob){0};
    return MOTE_OK;
}

Status store_put(Store *store, const void *data, size_t size, int64_t *number) {
    TRY(find_free_place(store));
    Blob blob = {.is_used = true, .size = size};
    if (store->folder) {
        TRY(write_file(store, store->first_free, data, size));
        blob.checksum = XXH3_64bits(data, size);
    } else if (size > 0) {
        if (!(blob.data = host_memory_grow(NULL, 0, size)))
            return FAILED("out of host memory for the particles");
        host_memory_copy(blob.data, data, size, store->threads);
    }
    *number = store->first_free;
    store->blobs[*number] = blob;
    return MOTE_OK;
}

size_t store_size(const Store *store, int64_t number) {
    return store->blobs[number].size;
}

Status store_get(const Store *store, int64_t number, void *data) {
    const Blob *blob = &store->blobs[number];
    if (blob->size == 0) return MOTE_OK;
    if (!store->folder) {
        host_memory_copy(data, blob->data, blob->size, store->threads);
        return MOTE_OK;
    }
    const BlobPath path = blob_path(store, number);
    FILE *file = fopen(path.text, "rb");
    if (!file) return FAILED("cannot read the slice file %s: %s", path.text, strerror(errno));
    const bool is_whole = fread(data, 1, blob->size, file) == blob->size;
    fclose(file);
    if (is_whole && XXH3_64bits(data, blob->size) == blob->checksum) return MOTE_OK;
    return FAILED("the slice file %s is damaged: %s", path.text,
                  is_whole ? "it is not what was written" : "it is cut short");
}

void store_prefetch(const Store *store, int64_t number) {
    const int file = store->folder ? open(blob_path(store, number).text, O_RDONLY) : -1;
    if (file < 0) return;
    posix_fadvise(file, 0, 0, POSIX_FADV_WILLNEED);
    close(file);
}

void store_drop(Store *store, int64_t number) {
    if (store->folder) unlink(blob_path(store, number).text);
    if (store->blobs[number].data) host_memory_release(store->blobs[number].data, store->blobs[number].size);
    store->blobs[number] = (Blob){0};
    store->first_free = min_int(store->first_free, number);
}

void store_release(Store *store) {
    for (int64_t number = 0; number < store->count; number++)
        if (store->blobs[number].is_used) store_drop(store, number);
    if (store->own_folder) rmdir(store->own_folder);
    free(store->own_folder);
    free(store->blobs);
    *store = (Store){.folder = store->folder};
}
