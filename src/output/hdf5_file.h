// A new HDF5 file, which gets its name only when it is whole. Errors are reported by hdf5_finish. All ranks
// make the same calls, but for hdf5_write. On one rank, the same calls give the same bytes.
#pragma once

#include "base/status.h"

typedef struct Hdf5File Hdf5File;

// Text is an array of `const char *`, and only for attributes.
typedef enum {
    ITEM_DOUBLE,
    ITEM_FLOAT,
    ITEM_INT32,
    ITEM_INT64,
    ITEM_UINT8,
    ITEM_UINT32,
    ITEM_UINT64,
    ITEM_TEXT
} ItemType;

enum { SCALAR = 0 }; // as the length of an attribute
enum { MAX_ARRAY_RANK = 3 };

// A box within an array. Axes are listed from the slowest; those that the array lacks are left over.
typedef struct {
    int64_t start[MAX_ARRAY_RANK], size[MAX_ARRAY_RANK];
} Slab;

typedef enum {
    HDF5_PLAIN,
    HDF5_DURABLE, // its structure has checksums, and it is on the disk before it gets its name
} Hdf5Care;

const char *hdf5_version(void);
// Comes before MPI is started, if Mote starts it. Harmless to repeat.
void hdf5_start(void);

Status hdf5_create(const char *path, Hdf5Care care, Hdf5File **file);
// Objects are named by their whole path.
bool hdf5_has(const Hdf5File *file, const char *object);
// These two also make the groups above it.
void hdf5_add_group(Hdf5File *file, const char *object);
void hdf5_add_dataset(Hdf5File *file, const char *object, ItemType type, int rank, const uint64_t *shape);
void hdf5_add_attribute(Hdf5File *file, const char *object, const char *name, ItemType type, int length,
                        const void *items);
// Any rank may fill any part of a dataset, in any number of calls.
void hdf5_write(Hdf5File *file, const char *object, ItemType type, Slab slab, const void *items);
// Frees the file. It is kept only if `status`, which comes back, and all of the calls were good. With a bad
// status it does not wait for the other ranks.
Status hdf5_finish(Hdf5File *file, Status status);
