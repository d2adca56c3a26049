// What the writer and the reader of checkpoints share: the list of arrays, and their checksums.
#pragma once

#include "output/checkpoint.h"

#define CHECKPOINT_FORMAT "Mote checkpoint"

typedef struct {
    ArrayName name;
    ItemType type;
    int rank;
    uint64_t shape[MAX_ARRAY_RANK];
    uint64_t sum;       // of the hashes of the items that this rank has seen
    int64_t item_count; // of those
} StoredArray;

// A zeroed one is a valid empty one.
typedef struct {
    StoredArray *items;
    int count;
} StoredArrays;

Status stored_arrays_append(StoredArrays *arrays, StoredArray array);
// Gives NULL if there is none.
StoredArray *stored_arrays_find(const StoredArrays *arrays, const char *name);

// Adds the slab's items to `sum` and `item_count`.
void stored_array_hash(StoredArray *array, Slab slab, const void *items);
// Collective. Gives false unless the ranks together have hashed as many items as the array has.
bool stored_array_checksum(const StoredArray *array, uint64_t *checksum);
