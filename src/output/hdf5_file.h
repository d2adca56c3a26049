// A new HDF5 file, which gets its name only when it is whole. After an error the calls that follow do
// nothing, and hdf5_finish reports it. The same calls give the same bytes.
#pragma once

#include "base/status.h"

typedef struct Hdf5File Hdf5File;

// Text is an array of `const char *`.
typedef enum { ITEM_DOUBLE, ITEM_UINT32, ITEM_UINT64, ITEM_TEXT } ItemType;

enum { SCALAR = 0 }; // as the length of an attribute

const char *hdf5_version(void);

Status hdf5_create(const char *path, Hdf5File **file);
// Objects are named by their whole path.
bool hdf5_has(const Hdf5File *file, const char *object);
// These two also make the groups above it.
void hdf5_add_group(Hdf5File *file, const char *object);
void hdf5_add_dataset(Hdf5File *file, const char *object, ItemType type, int rank, const uint64_t *shape);
void hdf5_add_attribute(Hdf5File *file, const char *object, const char *name, ItemType type, int length,
                        const void *items);
// Fills `count` indices of a dataset's slowest axis.
void hdf5_write(Hdf5File *file, const char *object, ItemType type, int64_t first, int64_t count,
                const void *items);
// Frees the file. It is kept only if `status`, which comes back, and all of the calls were good.
Status hdf5_finish(Hdf5File *file, Status status);
