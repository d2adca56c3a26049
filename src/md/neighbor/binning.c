#include "md/neighbor/binning.h"

enum { FEW_CELLS = 4096, MANY_CELLS = 1 << 27, MOST_CELLS = 1 << 30, MOST_IMAGES = 500 };

static double cells_along(const Space *space, int axis, double width) {
    return axis < space->dimensions ? fmax(1, floor(space_length(space, axis) / width)) : 1;
}

static double cells_of_width(const Space *space, double width) {
    return cells_along(space, 0, width) * cells_along(space, 1, width) * cells_along(space, 2, width);
}

// The narrowest cells, of which there are at most `limit` unless they would be too wide.
static Status plan_cells(const Space *space, BinningRequest request, double limit, Cells *cells,
                         bool *are_widened) {
    const double reach = request.reach * (1 + 1e-9); // so that rounding puts no neighbour a cell further
    double width = fmax(reach, space_length(space, 0) / MOST_CELLS);
    for (*are_widened = false; cells_of_width(space, width) > limit && width < request.widest;
         *are_widened = true)
        width = fmin(1.25 * width, request.widest);
    if (cells_of_width(space, width) > MOST_CELLS)
        return FAILED("the box (%g by %g by %g) is too large for a cutoff and skin of %g",
                      space_length(space, 0), space_length(space, 1), space_length(space, 2), request.reach);
    for (int axis = 0; axis < 3; axis++) {
        double length = space_length(space, axis);
        cells->count[axis] = (int)cells_along(space, axis, width);
        cells->periodic[axis] = axis < space->dimensions && space_is_periodic(space, axis);
        cells->lo[axis] = space->lo[axis];
        cells->per_length[axis] = cells->count[axis] / length;
        double images = cells->periodic[axis] ? ceil(reach / length) : 1;
        if (images > MOST_IMAGES)
            return FAILED("the box is too thin along %c (%g) for a cutoff and skin of %g", "xyz"[axis],
                          length, request.reach);
        cells->reach[axis] = axis < space->dimensions ? (int)fmax(images, 1) : 0;
    }
    return MOTE_OK;
}

// Replaces each value by the sum of those before it.
static Status scan(Queue *queue, int32_t *values, int64_t count, int32_t *spare) {
    int64_t chunks = divide_up(count, SCAN_CHUNK);
    ScanArgs args = {values, count, chunks > 1 ? spare : NULL};
    if (chunks > 1) {
        TRY(sum_chunks(queue, chunks, &args));
        TRY(scan(queue, spare, chunks, spare + chunks));
    }
    return scan_chunks(queue, chunks, &args);
}

// After the cells' starts come that of the lost atoms, their end, and the flag.
static Status count_atoms_in_cells(Binning *binning, Queue *queue, BinningArgs *args) {
    int64_t total = cells_total(&args->cells);
    size_t size = (size_t)(total + 3) * sizeof(int32_t);
    if (size > binning->starts.size) {
        buffer_release(&binning->starts);
        TRY(buffer_reserve(&binning->starts, queue->device, size + size / 8, "cells"));
        TRY(buffer_reserve(&binning->partial_sums, queue->device, size / 16 + 256, "cells"));
    }
    args->cells.start = args->start = binning->starts.data;
    args->is_crowded = &args->start[total + 2];
    TRY(queue_zero(queue, args->start, size));
    return bin_count(queue, args->atoms.count, args);
}

Status binning_sort(Binning *binning, Queue *queue, const Atoms *atoms, BinningRequest request) {
    const int64_t count = atoms->count;
    BinningArgs args = {.atoms = *atoms,
                        .cell = request.scratch,
                        .arrival = request.scratch + count,
                        .unordered = request.scratch + 2 * count,
                        .rows = request.rows};
    // Wide cells save time in a thin gas, but not around a dense clump.
    for (int64_t limit = max_int(count, FEW_CELLS);; limit *= 8) {
        bool are_widened = false;
        int32_t is_crowded = 0;
        TRY(plan_cells(&atoms->space, request, (double)limit, &args.cells, &are_widened));
        TRY(count_atoms_in_cells(binning, queue, &args));
        if (are_widened && 8 * limit <= MANY_CELLS)
            TRY(queue_download(queue, &is_crowded, args.is_crowded, sizeof is_crowded));
        if (!is_crowded) break;
    }
    binning->cells = args.cells;
    TRY(scan(queue, args.start, cells_total(&args.cells) + 2, binning->partial_sums.data));
    TRY(bin_scatter(queue, count, &args));
    return bin_order(queue, count, &args);
}

void binning_release(Binning *binning) {
    buffer_release(&binning->starts);
    buffer_release(&binning->partial_sums);
}
