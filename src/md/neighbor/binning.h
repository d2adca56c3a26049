// Sorts the atoms into cells, by counting.
#pragma once

#include "device/kernel.h"
#include "md/neighbor/cells.h"

// A zeroed Binning is a valid empty one.
typedef struct {
    Cells cells;
    Buffer starts, partial_sums;
} Binning;

enum { BINNING_SCRATCH_COLUMNS = 3 };

typedef struct {
    double reach;  // the distance within which neighbours must be found
    double widest; // where space is nearly empty, cells may grow up to this width
    int32_t
        *rows; // gets the row at each place of the sorted order. Atoms of no group, the lost ones, are last.
    int32_t *scratch;
} BinningRequest;

EXTERN_C_BEGIN
Status binning_sort(Binning *binning, Queue *queue, const Atoms *atoms, BinningRequest request);
void binning_release(Binning *binning);
EXTERN_C_END

enum { CROWDED_CELL = 64, SCAN_CHUNK = 32 };

typedef struct {
    Atoms atoms;
    Cells cells;
    int32_t *start, *is_crowded;
    int32_t *cell, *arrival; // by row
    int32_t *unordered, *rows;
} BinningArgs;

KERNEL_DECLARE(bin_count, int64_t, BinningArgs);
KERNEL_DECLARE(bin_scatter, int64_t, BinningArgs);
KERNEL_DECLARE(bin_order, int64_t, BinningArgs);

// An item is a chunk of the values.
typedef struct {
    int32_t *values;
    int64_t count;
    int32_t *chunk_values; // may be NULL for scan_chunks
} ScanArgs;

KERNEL_DECLARE(sum_chunks, int64_t, ScanArgs);
KERNEL_DECLARE(scan_chunks, int64_t, ScanArgs);
