// The pair style's neighbour lists, and the phases that keep them up to date. They hold the pairs that were
// within the cutoff and skin at the last rebuild, and are rebuilt on the same steps as LAMMPS's.
#pragma once

#include "md/neighbor/binning.h"
#include "md/neighbor/kernels.h"
#include "schedule/phase.h"

// A zeroed NeighborLists is a valid empty one.
typedef struct {
    Block block; // of the cells
    Binning binning;
    double reach, span;
    int64_t age; // passes since the last rebuild
    bool rebuild_is_due, has_warned_of_missing, has_warned_of_losses;
    Buffer report;

    bool hold_rows;  // not slots
    bool are_stored; // not if a halo is too full; ListedWalk then serves
    Buffer entries;  // also the room in which the atoms are sorted
    Buffer lengths, staging;
    int capacity, slot_count;
    double crowding; // of the fullest halo, over the mean
} NeighborLists;

EXTERN_C_BEGIN

// After the pair style has set `reach`, `span` and `hold_rows`.
Status lists_begin_run(Md *md);
Status lists_add_phases(Md *md, PhaseList *phases);
// Looks for runaway atoms, as a rebuild does, and then for any fault.
Status lists_check_atoms(Md *md);
Status lists_end_run(Md *md);
ListView lists_view(const Md *md);
void lists_release(NeighborLists *lists);

// Chooses the tiles, and builds the lists of the sorted atoms.
Status lists_build(Md *md, Queue *queue);
Status lists_read_report(Md *md, RebuildReport *report);
// Replaces a buffer that is too small, without keeping what it held.
Status lists_make_room(Md *md, Buffer *buffer, size_t size);

EXTERN_C_END
